//! The directives that WGSL lacks, each on a line of its own.
//!
//! `#if NAME`, `#if !NAME`, `#else` and `#endif` test a constant, as in C. `#unroll` writes out the
//! loop that follows, `for (var i = 0u; i < NAME; i++) {`, so that the arrays it indexes stay in
//! registers whatever the driver's taste. Such a loop has no `break` or `continue`.
//!
//! A name that is neither a constant nor a declared flag is an error, even in a branch that is left out.

use std::fmt::Write;

use super::Variant;
use crate::{Error, Result};

type Values<'a> = &'a dyn Fn(&str) -> Option<u32>;

/// What is wrong with a text's directives.
#[derive(Debug, PartialEq, thiserror::Error)]
enum Fault {
    #[error("`{0}` is neither a constant nor a declared flag")]
    Unknown(String),
    #[error("`#if`, `#else` and `#endif` do not match")]
    Unmatched,
    #[error("`#unroll` needs `{0}` to be a constant above 0")]
    NoTurns(String),
}

/// Applies the directives of one of a variant's texts. An error names the text as `file`.
pub(super) fn preprocess(variant: &Variant, file: &str, text: &str) -> Result<String> {
    apply(text, &|name| variant.directive_value(name)).map_err(|fault| {
        Error::Device(format!("in {file} of the kernel {}, {fault}", variant.kernel.name))
    })
}

fn apply(text: &str, value_of: Values) -> Result<String, Fault> {
    let mut output = String::new();
    unroll(&select_lines(text, value_of)?, value_of, &mut output)?;
    Ok(output)
}

fn select_lines<'a>(text: &'a str, value_of: Values) -> Result<Vec<&'a str>, Fault> {
    let mut conditions: Vec<bool> = Vec::new();
    let mut lines = Vec::new();
    for line in text.lines() {
        if let Some(condition) = line.strip_prefix("#if ") {
            let name = condition.strip_prefix('!').unwrap_or(condition);
            let value = value_of(name).ok_or_else(|| Fault::Unknown(name.into()))?;
            conditions.push((value != 0) != condition.starts_with('!'));
        } else if line == "#else" {
            *conditions.last_mut().ok_or(Fault::Unmatched)? ^= true;
        } else if line == "#endif" {
            conditions.pop().ok_or(Fault::Unmatched)?;
        } else if conditions.iter().all(|&is_met| is_met) {
            lines.push(line);
        }
    }
    if conditions.is_empty() { Ok(lines) } else { Err(Fault::Unmatched) }
}

fn unroll(mut lines: &[&str], value_of: Values, output: &mut String) -> Result<(), Fault> {
    while let [line, rest @ ..] = lines {
        // A directive that is not understood stays, for the shader compiler to point at.
        let Some((counter, bound, length)) = unrolled_loop(line, rest) else {
            let _ = writeln!(output, "{line}");
            lines = rest;
            continue;
        };
        let turns = value_of(bound).filter(|&turns| turns > 0);
        for turn in 0..turns.ok_or_else(|| Fault::NoTurns(bound.into()))? {
            let _ = writeln!(output, "{{ let {counter} = {turn}u;");
            unroll(&rest[1..=length], value_of, output)?;
        }
        lines = &rest[length + 1..];
    }
    Ok(())
}

/// The counter, the bound and the number of lines up to the closing brace.
fn unrolled_loop<'a>(directive: &str, lines: &[&'a str]) -> Option<(&'a str, &'a str, usize)> {
    let indent = directive.strip_suffix("#unroll")?;
    let header = lines.first()?.trim().strip_prefix("for (var ")?;
    let (counter, rest) = header.split_once(" = 0u; ")?;
    let bound = rest.split_once(" < ")?.1.split_once(';')?.0;
    let length = lines.iter().position(|line| line.strip_prefix(indent) == Some("}"))?;
    Some((counter, bound, length))
}

#[cfg(test)]
mod tests {
    use super::{Fault, apply};

    fn value_of(name: &str) -> Option<u32> {
        [("TWO", 2), ("OFF", 0)].iter().find(|known| known.0 == name).map(|known| known.1)
    }

    #[test]
    fn conditions_nest() {
        let text =
            "#if TWO\na\n#if !TWO\nb\n#else\nc\n#endif\n#else\n#if !OFF\nd\n#endif\n#endif\ne";
        assert_eq!(apply(text, &value_of).unwrap(), "a\nc\ne\n");
    }

    #[test]
    fn unknown_names_and_unmatched_directives_are_refused() {
        let fault = |text| apply(text, &value_of).unwrap_err();
        assert_eq!(fault("#if OFF\n#if !TOW\n#endif\n#endif"), Fault::Unknown("TOW".into()));
        assert_eq!(["#if TWO", "#else", "#endif"].map(fault), [const { Fault::Unmatched }; 3]);
        let never = "#unroll\nfor (var i = 0u; i < OFF; i++) {\n}";
        assert_eq!(fault(never), Fault::NoTurns("OFF".into()));
    }

    #[test]
    fn an_unrolled_loop_repeats_its_body_with_each_counter() {
        let text = "  #unroll\n  for (var i = 0u; i < TWO; i++) {\n    if x {\n    }\n  }\nz";
        let turn = |i| format!("{{ let i = {i}u;\n    if x {{\n    }}\n  }}\n");
        assert_eq!(apply(text, &value_of).unwrap(), turn(0) + &turn(1) + "z\n");
    }
}
