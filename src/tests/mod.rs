//! Tests that need a device or a shader compiler. docs/testing.md says how to run each kind.

mod assembly;
mod builds;
mod cases;
mod casts;
mod check;
mod checks;
mod complex;
pub mod contexts;
#[cfg(feature = "cuda")]
mod cuda_driver;
mod declarations;
mod dense;
mod direct3d;
mod dot;
mod elementary;
mod embedding;
mod entrywise;
mod every;
mod expressions;
mod extremes;
mod faulty_driver;
mod formats;
mod gram;
mod gram_accuracy;
mod hardware;
mod limits;
mod live;
mod long_integers;
mod long_rows;
mod masks;
mod metal;
mod nvidia;
mod parts;
mod plans;
mod primitives;
mod products;
mod pruning;
mod resources;
pub mod rig;
mod rows;
mod semirings;
mod shaders;
mod shared_data;
mod solve;
mod spmm;
mod top_k;
#[cfg(feature = "cuda")]
mod translation;
mod triangles;
mod tuning;
mod untyped;
mod value_steps;
mod vendor_compilers;
mod watching;
mod whole_jobs;
mod wide_scalars;

pub(crate) use crate::check::catalogue;

/// A module of tests, one for each claim that holds on every back end and profile.
macro_rules! suite {
    ($name:ident, $target:expr $(, #[$attribute:meta])?) => {
        mod $name {
            $crate::tests::suite!(@results $target, [$(#[$attribute])?]);
            $crate::tests::suite!(@scalars $target, [$(#[$attribute])?]);
            $crate::tests::suite!(@kernels $target, [$(#[$attribute])?]);
            $crate::tests::suite!(@resources $target, [$(#[$attribute])?]);
        }
    };
    // What the operations give, on the host too.
    (@results $target:expr, $attributes:tt) => {
        $crate::tests::suite!(@tests $target, $attributes,
            formats::conversions_and_transposes_keep_the_entries
            formats::a_hypersparse_matrix_costs_only_its_entries
            formats::dense_matrices_go_up_and_down
            dot::dots_match_the_reference
            dot::row_dots_match_the_reference
            dot::dots_keep_their_bits_and_their_nans_apart
            gram::every_gram_method_matches_the_reference
            gram::gram_kernels_match_the_reference
            gram::gram_matrices_keep_their_bits
            gram_accuracy::the_rbf_is_accurate_far_from_the_origin
            parts::parts_go_out_and_in
            parts::steps_see_shared_values_change
            entrywise::operations_take_every_format
            entrywise::hypersparse_operands_cost_only_their_entries
            entrywise::reductions_match_the_reference
            entrywise::operations_refuse_bad_operands
            builds::repeats_fold_in_the_order_given
            builds::bad_triplets_are_refused
            assembly::refills_add_up_new_values
            triangles::triangles_match_the_reference
            products::transposes_match_the_reference
            products::random_products_match_the_reference
            products::results_keep_their_bits
            semirings::custom_semirings_match_the_reference
            spmm::dense_products_match_the_reference
            spmm::steps_scale_and_accumulate
            masks::masks_and_operands_take_every_format
            masks::masks_give_the_worked_answers
            masks::vast_operands_and_masks_cost_only_their_entries
            pruning::pruned_products_match_the_reference
            pruning::a_block_drops_the_diagonal_of_the_whole
            pruning::pruning_keeps_zeros_and_drops_nan
            plans::refills_have_the_bits_of_the_full_product
            plans::plans_take_every_format_transpose_and_mask
            plans::transposes_are_refilled
            value_steps::sums_are_refilled_in_every_format
            value_steps::rows_are_refilled_in_every_format
            value_steps::maps_and_scalings_follow_their_operands
            value_steps::steps_of_values_refuse_what_does_not_fit
            plans::a_dense_step_sees_a_refilled_bitmap
            plans::a_planned_pattern_does_not_depend_on_values
            plans::refills_chain_in_one_submit
            plans::plans_refuse_other_patterns
            every::random_operands_give_the_references_answers
            every::sums_keep_their_bits
            cases::scratch_does_not_grow_with_the_products
            cases::shapes_that_do_not_fit_are_named
            cases::unsorted_and_repeated_triplets_make_a_sorted_row
            cases::worked_cases_give_their_answers
            cases::non_finite_values_touch_only_what_they_feed
            cases::stale_buffers_leave_no_trace
            complex::complex_values_give_the_worked_answers
            complex::the_conjugate_transpose_is_an_operand_on_every_route
            long_integers::i64_is_exact_to_its_last_digit
            wide_scalars::every_operation_takes_i64
            wide_scalars::every_operation_takes_c64
            wide_scalars::every_operation_takes_c128
        );
    };
    // The same, for what no team operation bears on: scalars, extreme values, threads and contexts.
    (@scalars $target:expr, $attributes:tt) => {
        $crate::tests::suite!(@tests $target, $attributes,
            untyped::untyped_matrices_check_their_scalars
            untyped::borrowed_arrays_go_up_in_any_order_and_width
            whole_jobs::operands_beyond_a_binding_give_the_references_product
            whole_jobs::dense_results_come_in_tiles_by_rows_and_by_columns
            whole_jobs::gram_matrices_take_operands_beyond_a_binding
            whole_jobs::vast_operands_are_renumbered
            dense::formulas_repeat_short_sides_and_write_in_place
            dense::sums_match_plain_loops
            dense::a_transposed_vector_shares_its_memory
            dense::norms_hold_at_any_scale
            dense::formulas_refuse_what_does_not_fit
            solve::each_right_side_is_solved_at_its_own_scale
            solve::wide_and_complex_systems_are_solved
            solve::preconditioners_save_iterations
            solve::what_is_no_solution_is_reported
            solve::underflow_passes_nothing_off_as_a_solution
            solve::a_step_stops_changing_x_and_follows_its_operands
            solve::a_call_starts_again_where_its_residual_has_drifted
            solve::solves_refuse_what_does_not_fit
            assembly::refills_refuse_what_does_not_fit
            live::products_follow_the_lists_and_the_count
            live::what_is_dropped_is_told
            live::solves_take_live_triplets
            live::live_triplets_refuse_what_does_not_fit
            top_k::the_best_entries_of_a_matrix_are_those_of_a_sort
            elementary::exp_log_and_pow_hold_over_the_whole_range
            rows::rows_are_taken_and_placed_in_every_format
            rows::the_rows_of_a_vast_matrix_cost_only_their_entries
            rows::transposed_steps_follow_their_values
            complex::what_needs_an_order_refuses_complex_values
            casts::casts_mean_what_rust_does
            extremes::nan_loses_every_min_and_max_and_no_float_is_a_marker
            extremes::an_infinite_identity_changes_no_sum
            extremes::the_greatest_floats_divide
            extremes::tiny_values_are_true_and_in_order
            gram_accuracy::the_cosine_keeps_its_range_at_any_scale
            gram_accuracy::a_row_that_is_not_finite_spoils_only_its_own_cells
            gram_accuracy::gram_cells_of_long_rows_keep_their_small_terms
            entrywise::operations_take_every_scalar
            masks::masks_take_any_scalar_and_semiring
            spmm::dense_products_take_any_scalar_and_semiring
            pruning::pruning_takes_any_scalar_and_semiring
            every::eight_threads_share_a_context
            every::operands_of_another_context_are_refused
        );
    };
    // The kernels, routes and limits of a device.
    (@kernels $target:expr, $attributes:tt) => {
        $crate::tests::suite!(@tests $target, $attributes,
            primitives::scans_match_running_sums
            primitives::sorts_are_stable
            gram::auto_gram_matrices_are_mirrored_on_every_route
            gram::gram_panels_fit_a_binding_and_the_cap
            parts::bad_parts_are_refused_by_row
            products::auto_matches_the_reference_on_the_catalogue
            products::row_merge_matches_the_reference_on_the_catalogue
            products::panels_make_up_the_product
            masks::masked_products_reach_every_bucket
            pruning::sieved_products_come_in_panels
            long_rows::long_masked_dots_are_spread_in_every_format
            long_rows::spread_dots_are_refilled_and_fit_a_cap
            long_rows::spread_dots_keep_their_small_terms_and_their_bits
            long_rows::gram_cells_of_long_rows_are_spread
            long_rows::repairs_of_long_rows_are_spread
            long_rows::the_best_entries_of_long_rows_are_chosen_in_tiles
            long_rows::heavy_rows_are_not_pruned_in_bands
            long_rows::the_classic_methods_give_way_to_auto_on_rows_too_long_for_a_team
            long_rows::heavy_rows_that_may_crowd_into_one_piece_are_factored
            long_rows::a_long_row_among_very_many_is_cut_for_a_dense_product
            limits::a_vast_shape_costs_nothing
            limits::a_gram_matrix_of_few_rows_takes_little_scratch
            limits::a_row_that_cannot_fit_is_refused_before_any_panel
            limits::a_long_row_goes_unfactored_only_up_to_a_bound
            limits::the_work_of_one_row_is_split_over_submits
        );
    };
    // The same, for what no team operation bears on: scalars, faults and memory.
    (@resources $target:expr, $attributes:tt) => {
        $crate::tests::suite!(@tests $target, $attributes,
            expressions::expressions_match_the_host
            products::every_scalar_matches_the_reference
            long_rows::spread_dots_take_any_scalar_and_semiring
            long_rows::the_best_entries_of_long_rows_take_any_scalar
            solve::a_solve_reads_back_rarely
            assembly::a_cell_of_many_repeats_is_cut_into_pieces
            live::a_frame_only_launches
            every::any_allocation_may_fail
            every::memory_may_run_out_at_any_point
            every::any_write_or_submit_may_fail
            every::a_failed_submit_frees_every_buffer
            every::ten_thousand_operations_leave_memory_flat
            watching::interrupted_work_submits_no_more_and_leaves_the_context_right
        );
    };
    (@tests $target:expr, $attributes:tt, $($module:ident::$test:ident)*) => {
        $($crate::tests::suite!(@test $target, $attributes, $module::$test);)*
    };
    (@test $target:expr, [$(#[$attribute:meta])?], $module:ident::$test:ident) => {
        #[test]
        $(#[$attribute])?
        fn $test() {
            $crate::tests::$module::$test($target);
        }
    };
}
use suite;

suite!(tuned, &crate::tests::contexts::LOWERED);

/// The profile changes team operations, and neither scalars nor the handling of faults.
mod portable {
    super::suite!(@results &crate::tests::contexts::LOWERED_PORTABLE, []);
    super::suite!(@kernels &crate::tests::contexts::LOWERED_PORTABLE, []);
}

mod host {
    super::suite!(@results &crate::tests::contexts::HOST, []);
    super::suite!(@scalars &crate::tests::contexts::HOST, []);
}
