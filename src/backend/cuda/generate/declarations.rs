//! What a module declares outside its functions.

use wgpu::naga::proc::flatten_compose;
use wgpu::naga::{
    AddressSpace, ArraySize, Expression, GlobalVariable, Handle, StorageAccess, TypeInner,
    VectorSize,
};

use super::types::literal;
use super::{Result, Translation, unsupported};

impl Translation {
    /// Structs and aliases. naga lists each type after those that it is made of.
    pub(super) fn type_declarations(&self) -> Result<String> {
        let mut text = String::new();
        for (handle, ty) in self.module.types.iter() {
            let Some(name) = self.names.of_type(handle) else { continue };
            let TypeInner::Struct { members, .. } = &ty.inner else {
                text += &format!("using {name} = {};\n", self.spelling(&ty.inner)?);
                continue;
            };
            text += &format!("struct {name} {{\n");
            for (member, name) in members.iter().zip(self.names.members(handle)) {
                text += &format!("    {} {name};\n", self.type_name(member.ty)?);
            }
            text += "};\n";
        }
        Ok(text)
    }

    pub(super) fn constants(&self) -> Result<String> {
        let lines = self.module.constants.iter().map(|(handle, constant)| {
            // Device code can use a scalar constant directly, but needs its own copy of any other.
            let is_scalar = matches!(self.module.types[constant.ty].inner, TypeInner::Scalar(_));
            let place = if is_scalar { "" } else { "__device__ " };
            let (ty, name) = (self.type_name(constant.ty)?, self.names.constant(handle));
            Ok(format!("{place}constexpr {ty} {name} = {};\n", self.constant(constant.init)?))
        });
        lines.collect()
    }

    /// The value of an expression at module scope, which naga has evaluated.
    fn constant(&self, expression: Handle<Expression>) -> Result<String> {
        match self.module.global_expressions[expression] {
            Expression::Literal(value) => literal(value),
            Expression::Constant(other) => self.constant(self.module.constants[other].init),
            Expression::ZeroValue(ty) => Ok(format!("{}{{}}", self.type_name(ty)?)),
            Expression::Splat { size, value } => {
                let ty = self.spelling(self.info[expression].inner_with(&self.module.types))?;
                Ok(format!("{ty}{{{}}}", vec![self.constant(value)?; size as usize].join(", ")))
            }
            Expression::Compose { ty, ref components } => {
                let (expressions, types) = (&self.module.global_expressions, &self.module.types);
                let parts = flatten_compose(ty, components, expressions, types);
                let parts = parts.map(|part| self.constant(part)).collect::<Result<Vec<_>>>()?;
                self.composed(ty, &parts)
            }
            ref other => Err(unsupported("a constant", other)),
        }
    }

    /// As on wgpu, where the library turns zeroing off, these start with arbitrary contents.
    pub(super) fn workgroup_variables(&self) -> Result<String> {
        let lines = self.variables_in(AddressSpace::WorkGroup).map(|(name, variable)| {
            Ok(format!("__shared__ {} {name};\n", self.type_name(variable.ty)?))
        });
        lines.collect()
    }

    pub(super) fn private_variables(&self) -> Result<String> {
        let lines = self.variables_in(AddressSpace::Private).map(|(name, variable)| {
            let value = variable.init.map_or(Ok("{}".into()), |value| self.constant(value))?;
            Ok(format!("    {} {name} = {value};\n", self.type_name(variable.ty)?))
        });
        lines.collect()
    }

    /// What a launch passes: the buffers' addresses in the order of their bindings, and then the
    /// parameters.
    pub(super) fn arguments(&self) -> Result<String> {
        let mut fields = Vec::new();
        for (handle, variable) in self.module.global_variables.iter() {
            let ty = match variable.space {
                AddressSpace::Storage { access } => self.buffer_type(variable, access)?,
                AddressSpace::Immediate => self.type_name(variable.ty)?,
                AddressSpace::WorkGroup | AddressSpace::Private => continue,
                other => return Err(unsupported("an address space", other)),
            };
            let place = variable.binding.as_ref().map_or(u32::MAX, |binding| binding.binding);
            fields.push((place, format!("    {ty} {};\n", self.names.global(handle))));
        }
        fields.sort();
        let fields: String = fields.into_iter().map(|(_, field)| field).collect();
        Ok(format!("struct Arguments {{\n{fields}}};\n"))
    }

    /// Takes only items that WGSL and C++ lay out alike.
    fn buffer_type(&self, buffer: &GlobalVariable, access: StorageAccess) -> Result<String> {
        let types = &self.module.types;
        let TypeInner::Array { base, size: ArraySize::Dynamic, .. } = types[buffer.ty].inner else {
            return Err(unsupported("a buffer", &types[buffer.ty]));
        };
        let part = match types[base].inner {
            TypeInner::Array { base: part, .. } => part,
            _ => base,
        };
        let item = match types[part].inner {
            TypeInner::Scalar(_)
            | TypeInner::Atomic(_)
            | TypeInner::Vector { size: VectorSize::Bi | VectorSize::Quad, .. } => {
                self.type_name(base)?
            }
            _ => return Err(unsupported("a buffer's item", &types[base])),
        };
        let is_written = access.contains(StorageAccess::STORE);
        Ok(if is_written { format!("{item}*") } else { format!("ReadOnly<{item}>") })
    }

    fn variables_in(&self, space: AddressSpace) -> impl Iterator<Item = (&str, &GlobalVariable)> {
        (self.module.global_variables.iter())
            .filter(move |(_, variable)| variable.space == space)
            .map(|(handle, variable)| (self.names.global(handle), variable))
    }
}
