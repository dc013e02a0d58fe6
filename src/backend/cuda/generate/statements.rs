//! Statements: control flow, stores, calls, atomics and the operations of a subgroup.

use wgpu::naga::{
    AtomicFunction, Barrier, Block, CollectiveOperation, GatherMode, Literal, Statement,
    SubgroupOperation, SwitchCase, SwitchValue,
};

use super::function::{Value, Writer};
use super::operators::{bare, call};
use super::types::literal;
use super::{Result, unsupported};

impl Writer<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref values) => {
                values.clone().try_for_each(|value| self.evaluate(value))
            }
            Statement::Block(ref body) => self.block("", body),
            Statement::If { condition, ref accept, ref reject } => {
                self.branch(condition, accept, reject)
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases),
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(body, continuing, break_if)
            }
            Statement::Break => self.effect("break", None),
            Statement::Continue => {
                let jump = self.continues.last().cloned();
                self.effect(&jump.ok_or_else(|| unsupported("a statement", statement))?, None)
            }
            Statement::Return { value: None } => self.effect("return", None),
            Statement::Return { value: Some(value) } => {
                let value = self.take(value)?;
                self.effect(&format!("return {}", bare(&value)), None)
            }
            // Atomic loads and stores are plain ones too. They are whole, being aligned words, and
            // no lane may wait for another's store except at a barrier.
            Statement::Store { pointer, value } => {
                let (place, value) = (self.take(pointer)?, self.take(value)?);
                self.effect(&format!("{place} = {}", bare(&value)), None)
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments = self.take_all(arguments)?;
                self.effect(&call(self.translation.names.function(function), &arguments), result)
            }
            Statement::ControlBarrier(Barrier::SUB_GROUP) => self.effect("__syncwarp()", None),
            Statement::ControlBarrier(_) => self.barrier(),
            Statement::WorkGroupUniformLoad { pointer, result } => {
                let place = self.take(pointer)?;
                self.barrier()?;
                self.effect(&place, Some(result))?;
                self.barrier()
            }
            Statement::Atomic { pointer, fun, value, result } => {
                self.atomic(fun, pointer, value, result)
            }
            Statement::SubgroupGather { mode, argument, result } => {
                self.shuffle(mode, argument, result)
            }
            Statement::SubgroupBallot { result, predicate } => {
                let vote = predicate.map_or(Ok("true".into()), |vote| self.take(vote))?;
                self.effect(&call("wgsl::subgroupBallot", &[vote]), Some(result))
            }
            Statement::SubgroupCollectiveOperation {
                op: op @ (SubgroupOperation::Any | SubgroupOperation::All),
                collective_op: CollectiveOperation::Reduce,
                argument,
                result,
            } => {
                let vote = self.take(argument)?;
                self.effect(&call(&format!("wgsl::subgroup{op:?}"), &[vote]), Some(result))
            }
            _ => Err(unsupported("a statement", statement)),
        }
    }

    /// Writes a statement whose operands have been taken, and names its result if it has one.
    fn effect(&mut self, text: &str, result: Option<Value>) -> Result<()> {
        self.settle()?;
        match result {
            Some(result) => drop(self.name(result, text)?),
            None => self.line(&format!("{text};")),
        }
        Ok(())
    }

    fn block(&mut self, heading: &str, body: &[Statement]) -> Result<()> {
        self.settle()?;
        self.open(heading);
        self.statements(body)?;
        self.close()
    }

    fn branch(&mut self, condition: Value, accept: &Block, reject: &Block) -> Result<()> {
        let condition = self.take(condition)?;
        if accept.is_empty() {
            return self.block(&format!("if (!{condition})"), reject);
        }
        self.block(&format!("if ({})", bare(&condition)), accept)?;
        if reject.is_empty() { Ok(()) } else { self.block("else", reject) }
    }

    fn switch(&mut self, selector: Value, cases: &[SwitchCase]) -> Result<()> {
        let selector = self.take(selector)?;
        self.settle()?;
        self.open(&format!("switch ({})", bare(&selector)));
        for case in cases {
            self.open(&match case.value {
                SwitchValue::I32(value) => format!("case {}:", literal(Literal::I32(value))?),
                SwitchValue::U32(value) => format!("case {}:", literal(Literal::U32(value))?),
                SwitchValue::Default => "default:".into(),
            });
            self.statements(&case.body)?;
            if !case.fall_through {
                self.effect("break", None)?;
            }
            self.close()?;
        }
        self.close()
    }

    /// A `continue` jumps to the continuing statements. C++ lets no jump pass a declaration that is
    /// still in scope, so from the first such jump on the body is a block of its own.
    fn repeat(&mut self, body: &Block, continuing: &Block, break_if: Option<Value>) -> Result<()> {
        self.settle()?;
        self.open("while (true)");
        let first_jump = body.iter().position(has_continue).unwrap_or(body.len());
        let (start, rest) = body.split_at(first_jump);
        self.statements(start)?;
        if !rest.is_empty() {
            let label = self.scope.claim("continuing");
            self.continues.push(format!("goto {label}"));
            self.block("", rest)?;
            self.continues.pop();
            self.line(&format!("{label}:;"));
        }
        self.statements(continuing)?;
        if let Some(condition) = break_if {
            let condition = self.take(condition)?;
            self.effect(&format!("if ({}) break", bare(&condition)), None)?;
        }
        self.close()
    }

    /// One barrier serves for WGSL's two in a row, on buffers and on workgroup memory.
    fn barrier(&mut self) -> Result<()> {
        const BARRIER: &str = "workgroupBarrier();";
        self.settle()?;
        if self.last_line() != BARRIER {
            self.line(BARRIER);
        }
        Ok(())
    }

    fn atomic(
        &mut self,
        function: AtomicFunction,
        pointer: Value,
        value: Value,
        result: Option<Value>,
    ) -> Result<()> {
        let mut operands = vec![format!("&{}", self.take(pointer)?), self.take(value)?];
        let name = match (function, result) {
            (AtomicFunction::Add, _) => "::atomicAdd".into(),
            (AtomicFunction::Subtract, _) => "::atomicSub".into(),
            (AtomicFunction::And, _) => "::atomicAnd".into(),
            (AtomicFunction::InclusiveOr, _) => "::atomicOr".into(),
            (AtomicFunction::ExclusiveOr, _) => "::atomicXor".into(),
            (AtomicFunction::Min, _) => "::atomicMin".into(),
            (AtomicFunction::Max, _) => "::atomicMax".into(),
            (AtomicFunction::Exchange { compare: None }, _) => "::atomicExch".into(),
            (AtomicFunction::Exchange { compare: Some(expected) }, Some(result)) => {
                operands.insert(1, self.take(expected)?);
                format!("wgsl::atomicCompareExchange<{}>", self.type_name(result)?)
            }
            (other, None) => return Err(unsupported("an atomic operation", other)),
        };
        self.effect(&call(&name, &operands), result)
    }

    /// Every lane of the warp must take part, which the library's shaders see to.
    fn shuffle(&mut self, mode: GatherMode, argument: Value, result: Value) -> Result<()> {
        let (intrinsic, source) = match mode {
            GatherMode::Shuffle(lane) | GatherMode::Broadcast(lane) => ("__shfl_sync", lane),
            GatherMode::ShuffleUp(distance) => ("__shfl_up_sync", distance),
            GatherMode::ShuffleDown(distance) => ("__shfl_down_sync", distance),
            GatherMode::ShuffleXor(mask) => ("__shfl_xor_sync", mask),
            other => return Err(unsupported("a subgroup operation", other)),
        };
        let text = self.each_component(result, &[argument, source], |x| {
            Ok(call(intrinsic, &["ALL_LANES", &x[0], &x[1]]))
        })?;
        self.effect(&text, Some(result))
    }
}

/// Whether a statement continues the loop that it is directly in.
fn has_continue(statement: &Statement) -> bool {
    let is_in = |block: &Block| block.iter().any(has_continue);
    match statement {
        Statement::Continue => true,
        Statement::Block(body) => is_in(body),
        Statement::If { accept, reject, .. } => is_in(accept) || is_in(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| is_in(&case.body)),
        _ => false,
    }
}
