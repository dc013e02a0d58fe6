//! Leaves out of a module the functions that it never calls.
//!
//! Most of a small kernel's module is shared functions. Once the driver has a kernel in its cache,
//! parsing and validating those would be most of the time that it takes to load.

use std::collections::HashMap;

/// The module without its comments, and with only the functions that `main` can reach.
pub(super) fn pruned(module: &str) -> String {
    let declarations = declarations(module);
    let mut unreached: HashMap<&str, usize> = (declarations.iter().zip(0..))
        .filter_map(|(lines, index)| Some((function_name(lines[0])?, index)))
        .collect();
    let mut callers = Vec::from_iter(unreached.remove("main"));
    while let Some(caller) = callers.pop() {
        let words = declarations[caller].iter().flat_map(|line| words(line));
        callers.extend(words.filter_map(|word| unreached.remove(word)));
    }
    let is_unreached = |line| function_name(line).is_some_and(|name| unreached.contains_key(name));
    let kept = declarations.iter().filter(|lines| !is_unreached(lines[0]));
    kept.flatten().flat_map(|line| [line, "\n"]).collect()
}

/// The lines of each function, and each other line alone.
fn declarations(module: &str) -> Vec<Vec<&str>> {
    let mut lines = module.lines().map(|line| line.split("//").next().unwrap_or(line));
    let mut declarations = Vec::new();
    while let Some(first) = lines.next() {
        let mut own = vec![first];
        let (mut opened, mut closed) = (first.matches('{').count(), first.matches('}').count());
        while function_name(first).is_some()
            && (opened == 0 || opened > closed)
            && let Some(line) = lines.next()
        {
            opened += line.matches('{').count();
            closed += line.matches('}').count();
            own.push(line);
        }
        declarations.push(own);
    }
    declarations
}

fn function_name(line: &str) -> Option<&str> {
    words(line.strip_prefix("fn ")?).next()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[test]
fn only_what_main_reaches_is_kept() {
    let kept = "const ONE = 1;\nfn inner() {}\nfn outer(\n) {\n{\ninner();\n}\n}\n@compute\n";
    let dropped = "fn idle() {\n    if true { // }\n        idler();\n    }\n}\nfn idler() {}\n";
    let module = format!("{dropped}{kept}fn main() {{ outer(); }}// idle()\n{dropped}");
    assert_eq!(pruned(&module), format!("{kept}fn main() {{ outer(); }}\n"));
}
