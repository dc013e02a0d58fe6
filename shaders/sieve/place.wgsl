// The rules on places, for some stored rows of a product, from `first_row` on, that are given as A.

fn entry_stays(a_row: u32, entry: u32) -> bool {
    if (params.has_mask | params.no_diagonal) == 0u {
        return params.top_k != 0u;
    }
    let row = params.first_row + a_row;
    var number = row;
    var mask_slot = row;
    if params.has_row_numbers != 0u {
        number = row_numbers[row];
    }
    if params.has_mask_slots != 0u {
        mask_slot = mask_slots[row];
    }
    return place_stays(number, mask_slot, a_pattern[params.a_columns + entry]);
}
