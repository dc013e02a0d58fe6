//! One function: its signature, its variables, and when each expression is evaluated.
//!
//! naga's expressions have no side effects, and its statements say when they are evaluated. An
//! expression that is used once waits to be written inside its user. Whatever still waits when a
//! statement comes is given a name before that statement, so no load ever moves past an effect.

use std::collections::HashMap;

use wgpu::naga::proc::TypeResolution;
use wgpu::naga::valid::FunctionInfo;
use wgpu::naga::{AddressSpace, Expression, Function, Handle, StorageAccess, TypeInner};

use super::names::Scope;
use super::operators::bare;
use super::{Result, Translation, unsupported};

pub(super) type Value = Handle<Expression>;

pub(super) struct Writer<'a> {
    pub translation: &'a Translation,
    pub function: &'a Function,
    info: &'a FunctionInfo,
    pub scope: Scope,
    pub arguments: Vec<String>,
    pub variables: Vec<String>,
    named: HashMap<Value, String>,
    waiting: Vec<(Value, String)>,
    /// For each loop that is open, the statement that a `continue` becomes.
    pub continues: Vec<String>,
    text: String,
    depth: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        translation: &'a Translation,
        function: &'a Function,
        info: &'a FunctionInfo,
    ) -> Self {
        let mut scope = translation.names.scope.clone();
        // The only variables without a name are those that naga makes for `&&` and `||`.
        let mut claim = |name: &Option<String>| scope.claim(name.as_deref().unwrap_or("holds"));
        let arguments = function.arguments.iter().map(|argument| claim(&argument.name)).collect();
        let variables = function.local_variables.iter().map(|(_, it)| claim(&it.name)).collect();
        let (named, waiting, continues, text, depth) = Default::default();
        Self {
            translation,
            function,
            info,
            scope,
            arguments,
            variables,
            named,
            waiting,
            continues,
            text,
            depth,
        }
    }

    pub(super) fn signature(&self, name: &str) -> Result<String> {
        let type_name = |ty| self.translation.type_name(ty);
        let result = self.function.result.as_ref().map_or(Ok("void".into()), |it| type_name(it.ty));
        let arguments = (self.function.arguments.iter().zip(&self.arguments))
            .map(|(argument, name)| Ok(format!("{} {name}", type_name(argument.ty)?)))
            .collect::<Result<Vec<_>>>()?;
        Ok(format!("DEVICE {} {name}({})", result?, arguments.join(", ")))
    }

    pub(super) fn definition(mut self, name: &str) -> Result<String> {
        self.open(&self.signature(&format!("Kernel::{name}"))?);
        for (handle, variable) in self.function.local_variables.iter() {
            let ty = self.translation.type_name(variable.ty)?;
            let value = variable.init.map_or(Ok("{}".into()), |value| self.take(value))?;
            self.line(&format!("{ty} {} = {};", self.variables[handle.index()], bare(&value)));
        }
        self.statements(&self.function.body)?;
        self.close()?;
        Ok(self.text + "\n")
    }

    pub(super) fn type_of(&self, value: Value) -> &'a TypeInner {
        self.info[value].ty.inner_with(&self.translation.module.types)
    }

    pub(super) fn resolution(&self, value: Value) -> &'a TypeResolution {
        &self.info[value].ty
    }

    pub(super) fn type_name(&self, value: Value) -> Result<String> {
        match self.resolution(value) {
            TypeResolution::Handle(ty) => self.translation.type_name(*ty),
            TypeResolution::Value(ty) => self.translation.spelling(ty),
        }
    }

    /// Evaluates an expression at this point of the function.
    pub(super) fn evaluate(&mut self, value: Value) -> Result<()> {
        let text = self.expression(value)?;
        if self.function.named_expressions.contains_key(&value) || self.info[value].ref_count > 1 {
            return self.name(value, &text).map(drop);
        }
        self.waiting.push((value, text));
        Ok(())
    }

    /// The text of an operand, to be written once.
    pub(super) fn take(&mut self, value: Value) -> Result<String> {
        if let Some(place) = self.waiting.iter().position(|waiting| waiting.0 == value) {
            return Ok(self.waiting.remove(place).1);
        }
        self.named.get(&value).cloned().map_or_else(|| self.timeless(value), Ok)
    }

    /// The text of an operand, which may be written many times.
    pub(super) fn share(&mut self, value: Value) -> Result<String> {
        let is_waiting = self.waiting.iter().any(|waiting| waiting.0 == value);
        let text = self.take(value)?;
        if is_waiting { self.name(value, &text) } else { Ok(text) }
    }

    /// Declares a name for a value, and returns it.
    pub(super) fn name(&mut self, value: Value, text: &str) -> Result<String> {
        let wanted = self.function.named_expressions.get(&value);
        let ty = match self.type_of(value).pointer_space() {
            // Indexing a `ReadOnly` loads at once, while a pointer may never be followed.
            Some(AddressSpace::Storage { access: StorageAccess::LOAD }) if wanted.is_some() => {
                return Err(unsupported("a pointer into a read-only buffer", wanted));
            }
            Some(_) => "auto&&".into(),
            None => format!("const {}", self.type_name(value)?),
        };
        let name = self.scope.claim(wanted.unwrap_or(&format!("e{}", value.index())));
        self.line(&format!("{ty} {name} = {};", bare(text)));
        self.named.insert(value, name.clone());
        Ok(name)
    }

    /// Names every value that waits. It goes between taking a statement's operands and writing it.
    pub(super) fn settle(&mut self) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        waiting.into_iter().try_for_each(|(value, text)| self.name(value, &text).map(drop))
    }

    pub(super) fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    pub(super) fn last_line(&self) -> &str {
        self.text.lines().next_back().unwrap_or_default().trim_start()
    }

    /// Starts a block after a heading, which may be empty.
    pub(super) fn open(&mut self, heading: &str) {
        self.line(format!("{heading} {{").trim_start());
        self.depth += 1;
    }

    pub(super) fn close(&mut self) -> Result<()> {
        self.settle()?;
        self.depth -= 1;
        self.line("}");
        Ok(())
    }
}
