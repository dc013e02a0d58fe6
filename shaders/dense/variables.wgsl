// What a formula's variables stand for in a cell: OPERANDS matrices, then constants, and last the row and
// the column. A matrix that is repeated along a side has a step of 0 there. One whose bit is set in
// IN_PLACE is Y itself.

fn operand_at(index: u32, row: u32, column: u32) -> Value {
    if has_bit(IN_PLACE, index) {
        return y_values[params.y_first + row * params.y_stride + column];
    }
    if index == 0u {
        return operand_0[params.first_0 + row * params.row_step_0 + column * params.column_step_0];
    }
    if index == 1u {
        return operand_1[params.first_1 + row * params.row_step_1 + column * params.column_step_1];
    }
    if index == 2u {
        return operand_2[params.first_2 + row * params.row_step_2 + column * params.column_step_2];
    }
    if index == 3u {
        return operand_3[params.first_3 + row * params.row_step_3 + column * params.column_step_3];
    }
    if index == 4u {
        return operand_4[params.first_4 + row * params.row_step_4 + column * params.column_step_4];
    }
    return operand_5[params.first_5 + row * params.row_step_5 + column * params.column_step_5];
}

fn variables_at(row: u32, column: u32) -> array<Value, VARIABLES> {
    var variables: array<Value, VARIABLES>;
    #unroll
    for (var index = 0u; index < VARIABLES; index++) {
        if index < OPERANDS {
            variables[index] = operand_at(index, row, column);
        } else if index + 2u < VARIABLES {
            variables[index] = constants[index - OPERANDS];
        } else {
            variables[index] = value_of_index(select(column, row, index + 2u == VARIABLES));
        }
    }
    return variables;
}
