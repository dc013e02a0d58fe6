//! From text to steps, by recursive descent.

use super::{Action, Arithmetic, Binary, Number, Step, Test, Unary};
use crate::{Error, Result};

/// These bound the recursion of parsing and evaluating, and the size of a shader.
const MAX_BYTES: usize = 1000;
const MAX_NESTING: usize = 32;

/// The level of the comparisons, which do not chain.
const COMPARISON: u8 = 2;

/// Each infix operator with its level. A higher level binds tighter.
const INFIX: [(&str, u8, Binary); 12] = [
    ("||", 0, Binary::Test(Test::Or)),
    ("&&", 1, Binary::Test(Test::And)),
    ("<", COMPARISON, Binary::Test(Test::Less)),
    ("<=", COMPARISON, Binary::Test(Test::AtMost)),
    (">", COMPARISON, Binary::Test(Test::Greater)),
    (">=", COMPARISON, Binary::Test(Test::AtLeast)),
    ("==", COMPARISON, Binary::Test(Test::Equal)),
    ("!=", COMPARISON, Binary::Test(Test::Unequal)),
    ("+", 3, Binary::Arithmetic(Arithmetic::Plus)),
    ("-", 3, Binary::Arithmetic(Arithmetic::Minus)),
    ("*", 4, Binary::Arithmetic(Arithmetic::Times)),
    ("/", 4, Binary::Arithmetic(Arithmetic::Divide)),
];

pub(super) fn expression(text: &str, names: &[&str]) -> Result<Vec<Step>> {
    let mut parser = Parser { names, ..Parser::new(text)? };
    parser.infix(0)?;
    parser.expect("", "an operator")?;
    Ok(parser.steps)
}

/// Refuses names of variables that no text could tell apart, or from its numbers and operators.
pub(super) fn check_names(names: &[&str]) -> Result<()> {
    for (index, &name) in names.iter().enumerate() {
        if !name.starts_with(char::is_alphabetic) || first_token(name) != name {
            let rule = "write a letter, and then letters, digits or underscores";
            return Err(Error::InvalidArgument(format!("{name:?} is not a name: {rule}")));
        }
        if names[..index].contains(&name) {
            return Err(Error::InvalidArgument(format!("the name {name:?} has two meanings")));
        }
    }
    Ok(())
}

pub(super) fn literal(text: &str) -> Result<Number> {
    let mut parser = Parser::new(text)?;
    let is_negative = parser.take("-");
    let number = if parser.take("inf") { Some(Number::INFINITY) } else { parser.number()? };
    let number = number.ok_or_else(|| parser.expected("a number, inf or -inf"))?;
    parser.expect("", "nothing after the number")?;
    Ok(if is_negative { number.negated() } else { number })
}

fn starts_number(first: char) -> bool {
    first.is_ascii_digit() || first == '.'
}

/// The token that starts `text`: a number, a name, an operator or any other character.
fn first_token(text: &str) -> &str {
    let Some(first) = text.chars().next() else { return text };
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
    if !is_word(first) {
        let operator = text.get(..2).filter(|pair| INFIX.iter().any(|infix| infix.0 == *pair));
        return operator.unwrap_or(&text[..first.len_utf8()]);
    }
    let signs_exponent = |index, sign| {
        matches!(sign, '+' | '-') && starts_number(first) && text[..index].ends_with(['e', 'E'])
    };
    let end = text.char_indices().find(|&(i, next)| !is_word(next) && !signs_exponent(i, next));
    &text[..end.map_or(text.len(), |(index, _)| index)]
}

struct Parser<'a> {
    text: &'a str,
    /// The variables. One hides a function of the same name.
    names: &'a [&'a str],
    /// Where the next token starts.
    position: usize,
    nesting: usize,
    steps: Vec<Step>,
}

impl<'a> Parser<'a> {
    /// `text` starts with no space.
    fn new(text: &'a str) -> Result<Self> {
        let excess = text.char_indices().find(|(index, next)| index + next.len_utf8() > MAX_BYTES);
        if let Some((position, _)) = excess {
            let cause = format!("the text is longer than {MAX_BYTES} bytes");
            return Err(Error::expression(text, position, cause));
        }
        Ok(Self { text, names: &[], position: 0, nesting: 0, steps: Vec::new() })
    }

    /// The next token, which is empty at the end.
    fn token(&self) -> &'a str {
        first_token(&self.text[self.position..])
    }

    fn advance(&mut self) {
        let rest = self.text[self.position + self.token().len()..].trim_start();
        self.position = self.text.len() - rest.len();
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.token() == token;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, token: &str, what: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn expected(&self, what: &str) -> Error {
        match self.token() {
            "" => self.error(format!("expected {what}, but the text ends")),
            token => self.error(format!("expected {what}, not {token:?}")),
        }
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        Error::expression(self.text, self.position, cause)
    }

    fn push(&mut self, position: usize, action: Action) -> usize {
        self.steps.push(Step { action, position });
        self.steps.len() - 1
    }

    /// Operands joined by operators of this level or above.
    fn infix(&mut self, least_level: u8) -> Result<usize> {
        let (mut left, mut last_level) = (self.operand()?, None);
        while let Some(&(_, level, operator)) =
            INFIX.iter().find(|infix| infix.0 == self.token() && infix.1 >= least_level)
        {
            if level == COMPARISON && last_level == Some(COMPARISON) {
                return Err(self.error("comparisons do not chain: join them with &&"));
            }
            let position = self.position;
            self.advance();
            let right = self.infix(level + 1)?;
            left = self.push(position, Action::Binary(operator, left, right));
            last_level = Some(level);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<usize> {
        if self.nesting > MAX_NESTING {
            return Err(self.error(format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let position = self.position;
        let step = if self.take("(") {
            let inner = self.infix(0)?;
            self.expect(")", "an operator or \")\"")?;
            inner
        } else {
            let action = self.action()?;
            self.push(position, action)
        };
        self.nesting -= 1;
        Ok(step)
    }

    /// An operand that is not in parentheses.
    fn action(&mut self) -> Result<Action> {
        if let Some(number) = self.number()? {
            return Ok(Action::Number(number));
        }
        Ok(if self.take("-") {
            // The sign belongs to a number, or the least i32 could not be written.
            match self.number()? {
                Some(number) => Action::Number(number.negated()),
                None => Action::Unary(Unary::Negate, self.operand()?),
            }
        } else if let Some(index) = self.names.iter().position(|&name| name == self.token()) {
            self.advance();
            Action::Variable(index)
        } else {
            self.call()?
        })
    }

    fn number(&mut self) -> Result<Option<Number>> {
        if !self.token().starts_with(starts_number) {
            return Ok(None);
        }
        let number = Number::read(self.token()).map_err(|cause| self.error(cause))?;
        self.advance();
        Ok(Some(number))
    }

    fn call(&mut self) -> Result<Action> {
        let unary = |function, [x]: [usize; 1]| Action::Unary(function, x);
        let binary = |function, [x, y]: [usize; 2]| Action::Binary(function, x, y);
        match self.token() {
            "abs" => Ok(unary(Unary::Abs, self.arguments()?)),
            "conj" => Ok(unary(Unary::Conjugate, self.arguments()?)),
            "sqrt" => Ok(unary(Unary::Sqrt, self.arguments()?)),
            "exp" => Ok(unary(Unary::Exp, self.arguments()?)),
            "log" => Ok(unary(Unary::Log, self.arguments()?)),
            "pow" => Ok(binary(Binary::Power, self.arguments()?)),
            "min" => Ok(binary(Binary::Min, self.arguments()?)),
            "max" => Ok(binary(Binary::Max, self.arguments()?)),
            "select" => self.select(),
            "inf" => Err(self.error("WGSL has no infinity, so only an identity can be inf")),
            name if name.starts_with(char::is_alphabetic) => Err(self.error(format!(
                "unknown name {name:?}: choose from {}, min, max, abs, sqrt, exp, log, pow, conj, select",
                self.names.join(", ")
            ))),
            _ => Err(self.expected("a value")),
        }
    }

    /// WGSL's `select` has its condition last. Asking for a test keeps that order from passing
    /// with another meaning.
    fn select(&mut self) -> Result<Action> {
        let position = self.position;
        let [condition, then, otherwise] = self.arguments()?;
        if !matches!(self.steps[condition].action, Action::Binary(Binary::Test(_), ..)) {
            let cause = "select takes a comparison first, as in select(a < b, then, otherwise)";
            return Err(Error::expression(self.text, position, cause));
        }
        Ok(Action::Select { condition, then, otherwise })
    }

    /// A function's name, and its arguments in parentheses.
    fn arguments<const N: usize>(&mut self) -> Result<[usize; N]> {
        let hint = format!("({} takes {N} argument{})", self.token(), if N > 1 { "s" } else { "" });
        self.advance();
        self.expect("(", &format!("\"(\" {hint}"))?;
        let mut arguments = [0; N];
        for (index, argument) in arguments.iter_mut().enumerate() {
            *argument = self.infix(0)?;
            let end = if index + 1 < N { "," } else { ")" };
            self.expect(end, &format!("{end:?} {hint}"))?;
        }
        Ok(arguments)
    }
}
