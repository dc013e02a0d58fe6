//! The directives that WGSL lacks, each on a line of its own.
//!
//! `#if NAME`, `#if !NAME`, `#else` and `#endif` test a constant, as in C. `#unroll` writes out the
//! loop that follows, `for (var i = 0u; i < NAME; i++) {`, so that the arrays it indexes stay in
//! registers whatever the driver's taste. Such a loop has no `break` or `continue`.

use std::fmt::Write;

/// Applies the directives, with `value_of` giving the constants.
pub(super) fn preprocess(text: &str, value_of: &dyn Fn(&str) -> u32) -> String {
    let mut output = String::new();
    unroll(&select_lines(text, value_of), value_of, &mut output);
    output
}

fn select_lines<'a>(text: &'a str, value_of: &dyn Fn(&str) -> u32) -> Vec<&'a str> {
    let mut conditions: Vec<bool> = Vec::new();
    let mut lines = Vec::new();
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("#if ") {
            conditions.push((value_of(name.trim_start_matches('!')) != 0) != name.starts_with('!'));
        } else if line == "#else" {
            let was_met = conditions.pop();
            conditions.extend(was_met.map(|was_met| !was_met));
        } else if line == "#endif" {
            conditions.pop();
        } else if conditions.iter().all(|&is_met| is_met) {
            lines.push(line);
        }
    }
    lines
}

fn unroll(mut lines: &[&str], value_of: &dyn Fn(&str) -> u32, output: &mut String) {
    while let [line, rest @ ..] = lines {
        // A directive that is not understood stays, for the shader compiler to point at.
        let Some((counter, bound, length)) = unrolled_loop(line, rest) else {
            let _ = writeln!(output, "{line}");
            lines = rest;
            continue;
        };
        for turn in 0..value_of(bound) {
            let _ = writeln!(output, "{{ let {counter} = {turn}u;");
            unroll(&rest[1..=length], value_of, output);
        }
        if value_of(bound) == 0 {
            let _ = writeln!(output, "#unroll needs the declared constant {bound}");
        }
        lines = &rest[length + 1..];
    }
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
    use super::preprocess;

    fn value_of(name: &str) -> u32 {
        if name == "TWO" { 2 } else { 0 }
    }

    #[test]
    fn conditions_nest() {
        let text =
            "#if TWO\na\n#if !TWO\nb\n#else\nc\n#endif\n#else\n#if !OFF\nd\n#endif\n#endif\ne";
        assert_eq!(preprocess(text, &value_of), "a\nc\ne\n");
    }

    #[test]
    fn an_unrolled_loop_repeats_its_body_with_each_counter() {
        let text = "  #unroll\n  for (var i = 0u; i < TWO; i++) {\n    if x {\n    }\n  }\nz";
        let turn = |i| format!("{{ let i = {i}u;\n    if x {{\n    }}\n  }}\n");
        assert_eq!(preprocess(text, &value_of), turn(0) + &turn(1) + "z\n");
    }
}
