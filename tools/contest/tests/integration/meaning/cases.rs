//! One test for each case in the `.txt` files.

macro_rules! cases {
    ($($file:ident { $($case:ident)* })*) => {
        /// Each case as `FILE::CASE`.
        pub const LISTED: &[&str] = &[$($(concat!(stringify!($file), "::", stringify!($case))),*),*];

        $(mod $file {
            $(#[test]
            fn $case() {
                crate::meaning::check(&crate::meaning::read_cases()[concat!(stringify!($file), "::", stringify!($case))]);
            })*
        })*
    };
}

cases! {
    conditions {
        features_are_those_of_this_build
        a_feature_built_by_a_macro_is_refused
        the_judge_decides_targets_and_debug_assertions
        the_compilers_questions_are_answered
        a_local_path_is_refused
        the_judges_environment_is_noted
        a_line_number_from_a_macro_gets_a_warning
        a_type_name_gets_a_warning
        a_build_scripts_output_is_kept
        native_code_is_refused
        an_unused_procedural_macro_is_no_obstacle
    }
    crates {
        a_segment_tree_and_modular_numbers_with_any_compiler
        input_by_proconio_with_any_compiler
    }
    editions {
        from_2015
        from_2018
        an_old_macro_that_may_get_an_array_is_refused
        closures_in_old_macros_capture_whole_variables
        to_2024_for_the_judge
        a_drop_order_that_2024_changes_is_refused
        a_drop_order_that_nobody_can_see_is_no_obstacle
        a_question_mark_in_the_last_expression_is_proved
        a_lock_that_no_call_can_notice_is_proved
        a_buffer_that_is_flushed_earlier_is_refused_at_its_line
        a_pointer_into_a_temporary_value_is_refused_at_its_line
        a_pointer_that_an_older_macro_makes_is_refused
        unsafe_code_elsewhere_is_no_obstacle
        old_closures_in_matches_and_macros_name_only_what_they_must
        an_old_procedural_macros_closure_captures_whole_variables
        a_newer_library_lifts_the_solution
        an_edition_that_the_judge_lacks_is_refused
    }
    macros {
        an_old_macros_closure_captures_what_its_call_names
        two_crates_export_one_name
        an_export_does_not_shadow_std
        the_solutions_macros_do_not_reach_libraries
        macro_use_reaches_every_module
        inner_macros_stay_local
        an_exported_macro_sees_its_caller
        a_macro_that_means_two_things_is_refused
        a_path_that_becomes_text_is_refused
        macros_by_path_and_as_callbacks
        macros_that_define_items
        a_librarys_macro_causes_no_warning
    }
    names {
        a_dependency_is_in_scope_in_every_module
        a_module_of_the_solution_shadows_a_dependency
        a_glob_shadows_a_dependency
        a_crate_is_imported_by_its_own_name
        renamed_and_transitive_dependencies
        a_package_uses_its_own_library
        crate_visibility_stays_within_the_crate
        modules_in_every_layout
        crate_attributes_stay_with_their_crates
        text_stays_as_typed
    }
    procedural {
        a_generated_functions_old_closure_captures_whole_variables
        attributes_derives_and_calls_are_expanded
        a_call_inside_a_macros_rules_is_refused_by_name
        calls_that_differ_only_in_where_their_commas_are
    }
    pruning {
        an_operator_gets_the_impls_for_its_bounds
        an_impl_behind_a_blanket_impl_stays_for_another_target
        only_what_is_used_stays
        what_runs_without_being_named_stays
        impls_whose_code_never_runs_go
        an_idle_impl_that_steers_the_program_stays
        the_solution_implements_a_librarys_trait
        an_impl_for_a_type_that_only_inference_names
        a_third_partys_notice_stays
        itertools_for_sorting_and_joining_with_any_compiler
        itertools_for_products_and_windows
        much_of_itertools_at_once
        macros_of_one_name_in_two_modules_are_told_apart
        an_impl_that_a_constant_switches_off_here_stays
        one_library_keeps_nothing_of_an_unrelated_one
        impls_in_an_anonymous_constant
        ordinary_code_that_names_types_and_places_gets_no_warning_with_any_compiler
        impls_behind_a_call_that_ends_a_rule
        an_impl_for_a_macro_or_a_function_pointer_is_no_blanket_impl
        errors_name_conversions_lifetimes_and_types_with_underscores
        an_impl_for_a_tuple_of_another_length
        idle_code_of_a_third_party_keeps_only_its_own_types_function
        a_path_with_generic_arguments_keeps_only_its_own_member
        a_method_that_std_has_gained_stays_for_an_older_compiler
        an_impl_that_only_idle_inference_needs_comes_back_alone
        a_fallback_is_noted
        an_index_in_idle_code_comes_back_alone
        impls_that_no_error_here_could_ask_for_stay
    }
}
