//! Types and literals, spelt as in WGSL wherever the prelude makes that possible.

use wgpu::naga::{ArraySize, Handle, Literal, Scalar, Type, TypeInner, VectorSize};

use super::operators::list;
use super::{Result, Translation, unsupported};

/// The members of a vector.
pub(super) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

pub(super) fn scalar_name(scalar: Scalar) -> Result<&'static str> {
    Ok(match scalar {
        Scalar::BOOL => "bool",
        Scalar::U32 => "u32",
        Scalar::I32 => "i32",
        Scalar::F32 => "f32",
        Scalar::U64 => "u64",
        Scalar::I64 => "i64",
        Scalar::F64 => "f64",
        other => return Err(unsupported("a scalar", other)),
    })
}

pub(super) fn vector_name(size: VectorSize, scalar: Scalar) -> Result<String> {
    Ok(format!("vec{}<{}>", size as u8, scalar_name(scalar)?))
}

/// A literal of exactly its WGSL type, fit to be an operand.
pub(super) fn literal(literal: Literal) -> Result<String> {
    let text = match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::U32(value) => format!("{value}u"),
        Literal::U64(value) => format!("{value}ull"),
        // C++ has no negative literals, and the magnitude of the least integer has a wider type.
        Literal::I32(i32::MIN) => format!("-{} - 1", i32::MAX),
        Literal::I64(i64::MIN) => format!("-{}ll - 1", i64::MAX),
        Literal::I32(value) => value.to_string(),
        Literal::I64(value) => format!("{value}ll"),
        Literal::F32(value) if value.is_finite() => format!("{value:?}f"),
        Literal::F64(value) if value.is_finite() => format!("{value:?}"),
        other => return Err(unsupported("a literal", other)),
    };
    Ok(if text.starts_with('-') { format!("({text})") } else { text })
}

impl Translation {
    /// The type's own name if it has one, and else its spelling.
    pub(super) fn type_name(&self, ty: Handle<Type>) -> Result<String> {
        match self.names.of_type(ty) {
            Some(name) => Ok(name.into()),
            None => self.spelling(&self.module.types[ty].inner),
        }
    }

    /// A type other than a struct. A pointer becomes a reference.
    pub(super) fn spelling(&self, ty: &TypeInner) -> Result<String> {
        Ok(match *ty {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => scalar_name(scalar)?.into(),
            TypeInner::Vector { size, scalar } => vector_name(size, scalar)?,
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                format!("array<{}, {length}>", self.type_name(base)?)
            }
            TypeInner::Pointer { base, .. } => format!("{}&", self.type_name(base)?),
            _ => return Err(unsupported("a type", ty)),
        })
    }

    /// A struct, an array or a vector, from one value for each member.
    pub(super) fn composed(&self, ty: Handle<Type>, parts: &[String]) -> Result<String> {
        let (name, parts) = (self.type_name(ty)?, list(parts));
        Ok(match self.module.types[ty].inner {
            TypeInner::Array { .. } => format!("{name}{{{{{parts}}}}}"),
            _ => format!("{name}{{{parts}}}"),
        })
    }
}
