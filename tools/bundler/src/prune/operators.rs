//! The methods behind operators.

/// The methods that an operator or a keyword may call.
pub fn implied_methods(token: &str) -> &'static [&'static str] {
    match token {
        "+" => &["add"],
        "-" => &["sub", "neg"],
        "*" => &["mul", "deref", "deref_mut"],
        "/" => &["div"],
        "%" => &["rem"],
        "&" => &["bitand"],
        "|" => &["bitor"],
        "^" => &["bitxor"],
        "!" => &["not"],
        "<<" => &["shl"],
        ">>" => &["shr"],
        "+=" => &["add_assign"],
        "-=" => &["sub_assign"],
        "*=" => &["mul_assign"],
        "/=" => &["div_assign"],
        "%=" => &["rem_assign"],
        "&=" => &["bitand_assign"],
        "|=" => &["bitor_assign"],
        "^=" => &["bitxor_assign"],
        "<<=" => &["shl_assign"],
        ">>=" => &["shr_assign"],
        "==" | "!=" => &["eq"],
        "<" | "<=" | ">" | ">=" => &["partial_cmp"],
        "[" => &["index", "index_mut"],
        "?" => &["from"],
        "for" => &["into_iter", "next"],
        _ => &[],
    }
}
