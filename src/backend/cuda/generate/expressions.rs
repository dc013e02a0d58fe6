//! Expressions. An operation on vectors is written out for each component.

use wgpu::naga::{
    BinaryOperator, Expression, Handle, Literal, MathFunction, RelationalFunction, Scalar, Type,
    TypeInner,
};

use super::function::{Value, Writer};
use super::operators::{bare, binary, built_in, call, convert, list, unary};
use super::types::{COMPONENTS, literal, scalar_name, vector_name};
use super::{Result, unsupported};

impl Writer<'_> {
    /// An expression that is the same throughout the function, and so needs no evaluation.
    pub(super) fn timeless(&mut self, value: Value) -> Result<String> {
        let names = &self.translation.names;
        Ok(match self.function.expressions[value] {
            Expression::Literal(value) => literal(value)?,
            Expression::Constant(constant) => names.constant(constant).into(),
            Expression::ZeroValue(ty) => format!("{}{{}}", self.translation.type_name(ty)?),
            Expression::GlobalVariable(variable) => names.global(variable).into(),
            Expression::LocalVariable(variable) => self.variables[variable.index()].clone(),
            Expression::FunctionArgument(index) => self.arguments[index as usize].clone(),
            // These two can be a variable's constant first value.
            Expression::Compose { ty, ref components } => self.compose(ty, components)?,
            Expression::Splat { size, value: item } => {
                let items = vec![self.share(item)?; size as usize];
                format!("{}{{{}}}", self.type_name(value)?, list(&items))
            }
            ref other => return Err(unsupported("an expression", other)),
        })
    }

    /// The text of an expression, fit to be an operand. A pointer is the place that it points to.
    pub(super) fn expression(&mut self, value: Value) -> Result<String> {
        match self.function.expressions[value] {
            Expression::Load { pointer } => self.take(pointer),
            Expression::Access { base, index } => {
                Ok(format!("{}[{}]", self.take(base)?, bare(&self.take(index)?)))
            }
            Expression::AccessIndex { base, index } => self.member(base, index as usize),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.share(vector)?;
                let parts = pattern.map(|part| format!("{vector}.{}", COMPONENTS[part as usize]));
                Ok(format!("{}{{{}}}", self.type_name(value)?, list(&parts[..size as usize])))
            }
            Expression::Unary { op, expr } => {
                let scalar = self.scalar_of(expr)?;
                self.each_component(value, &[expr], |x| Ok(unary(op, scalar, &x[0])))
            }
            Expression::Binary { op, left, right } => {
                let (scalar, known) = (self.scalar_of(left)?, self.known_word(right));
                self.each_component(value, &[left, right], |x| {
                    Ok(binary(op, scalar, [&x[0], &x[1]], known))
                })
            }
            Expression::Select { condition, accept, reject } => {
                self.each_component(value, &[reject, accept, condition], |x| {
                    Ok(call("wgsl::select", x))
                })
            }
            Expression::As { expr, convert: width, .. } => {
                let (from, to) = (self.scalar_of(expr)?, self.scalar_of(value)?);
                self.each_component(value, &[expr], |x| match width {
                    Some(_) => convert(from, to, &x[0]),
                    None => Ok(call(&format!("bitcast<{}>", scalar_name(to)?), x)),
                })
            }
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                Ok(format!("({})", self.components(argument)?.join(" && ")))
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                Ok(format!("({})", self.components(argument)?.join(" || ")))
            }
            Expression::Math { fun: MathFunction::Frexp, arg, .. } => self.frexp(value, arg),
            Expression::Math { fun: MathFunction::Dot, arg, arg1: Some(other), .. } => {
                self.dot(arg, other)
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let function = built_in(fun)?;
                let operands: Vec<_> =
                    [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect();
                self.each_component(value, &operands, |x| Ok(call(&function, x)))
            }
            _ => self.timeless(value),
        }
    }

    /// Applies an operation on scalars once or, if the result is a vector, to each component. An
    /// operand that is a scalar then serves every component.
    pub(super) fn each_component(
        &mut self,
        result: Value,
        operands: &[Value],
        operation: impl Fn(&[String]) -> Result<String>,
    ) -> Result<String> {
        let TypeInner::Vector { size, .. } = *self.type_of(result) else {
            return operation(&self.take_all(operands)?);
        };
        let operands = operands.iter().map(|&operand| self.components(operand));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let parts = (0..size as usize).map(|index| {
            let scalars = operands.iter().map(|operand| operand[index % operand.len()].clone());
            operation(&scalars.collect::<Vec<_>>())
        });
        Ok(format!("{}{{{}}}", self.type_name(result)?, list(&parts.collect::<Result<Vec<_>>>()?)))
    }

    pub(super) fn take_all(&mut self, operands: &[Value]) -> Result<Vec<String>> {
        operands.iter().map(|&operand| self.take(operand)).collect()
    }

    /// The components of a vector, or a scalar alone.
    fn components(&mut self, value: Value) -> Result<Vec<String>> {
        let whole = self.share(value)?;
        Ok(match *self.type_of(value) {
            TypeInner::Vector { size, .. } => {
                COMPONENTS[..size as usize].iter().map(|part| format!("{whole}.{part}")).collect()
            }
            _ => vec![whole],
        })
    }

    fn scalar_of(&self, value: Value) -> Result<Scalar> {
        match *self.type_of(value) {
            TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. } => Ok(scalar),
            ref other => Err(unsupported("an operand", other)),
        }
    }

    /// The value of a `u32` that is a literal or a constant.
    fn known_word(&self, value: Value) -> Option<u32> {
        let module = &self.translation.module;
        let expression = match &self.function.expressions[value] {
            Expression::Constant(name) => &module.global_expressions[module.constants[*name].init],
            other => other,
        };
        match *expression {
            Expression::Literal(Literal::U32(word)) => Some(word),
            _ => None,
        }
    }

    fn member(&mut self, base: Value, index: usize) -> Result<String> {
        let (whole, translation) = (self.take(base)?, self.translation);
        let pointee = self.type_of(base).pointer_base_type();
        let ty = pointee.as_ref().unwrap_or(self.resolution(base));
        Ok(match (ty.inner_with(&translation.module.types), ty.handle()) {
            (TypeInner::Struct { .. }, Some(ty)) => {
                format!("{whole}.{}", translation.names.members(ty)[index])
            }
            (TypeInner::Vector { .. }, _) => format!("{whole}.{}", COMPONENTS[index]),
            (TypeInner::Array { .. }, _) => format!("{whole}[{index}u]"),
            (other, _) => return Err(unsupported("an indexed type", other)),
        })
    }

    fn compose(&mut self, ty: Handle<Type>, components: &[Value]) -> Result<String> {
        let is_vector = matches!(self.translation.module.types[ty].inner, TypeInner::Vector { .. });
        let mut parts = Vec::new();
        for &component in components {
            match self.type_of(component) {
                TypeInner::Vector { .. } if is_vector => parts.extend(self.components(component)?),
                _ => parts.push(self.take(component)?),
            }
        }
        self.translation.composed(ty, &parts)
    }

    fn frexp(&mut self, result: Value, operand: Value) -> Result<String> {
        let (components, float) = (self.components(operand)?, self.scalar_of(operand)?);
        let member = |function: &str, scalar: Scalar| -> Result<String> {
            let parts: Vec<_> = components.iter().map(|part| call(function, &[part])).collect();
            Ok(match *self.type_of(operand) {
                TypeInner::Vector { size, .. } => {
                    format!("{}{{{}}}", vector_name(size, scalar)?, list(&parts))
                }
                _ => list(&parts),
            })
        };
        let fraction = member("wgsl::fraction_of", float)?;
        let exponent = member("wgsl::exponent_of", Scalar::I32)?;
        Ok(format!("{}{{{fraction}, {exponent}}}", self.type_name(result)?))
    }

    fn dot(&mut self, left: Value, right: Value) -> Result<String> {
        let scalar = self.scalar_of(left)?;
        let apply = |operator, x: String, y: String| binary(operator, scalar, [&x, &y], None);
        let pairs = self.components(left)?.into_iter().zip(self.components(right)?);
        let products = pairs.map(|(x, y)| apply(BinaryOperator::Multiply, x, y));
        let sum = products.reduce(|x, y| apply(BinaryOperator::Add, x, y));
        sum.ok_or_else(|| unsupported("an operand", self.type_of(left)))
    }
}
