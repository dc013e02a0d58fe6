//! C++ names for what a module declares. A WGSL name is kept unless it is reserved or taken.

use std::collections::HashSet;

use wgpu::naga::{Constant, Function, GlobalVariable, Handle, Module, Type, TypeInner};

/// Keywords of C++, CUDA's built-in variables and macros, and the names that generated source uses.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class co_await co_return co_yield compl concept const \
    const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof union unsigned using virtual void volatile wchar_t while xor xor_eq \
    blockDim blockIdx gridDim threadIdx warpSize assert offsetof va_arg va_copy va_end va_start \
    NULL INFINITY NAN \
    ALL_LANES Arguments DEVICE Kernel ReadOnly WARP array bitcast entry_point f32 f64 i32 i64 \
    main u32 u64 vec2 vec3 vec4 wgsl workgroupBarrier";

/// The names that are taken in one C++ scope.
#[derive(Clone)]
pub(super) struct Scope(HashSet<String>);

impl Scope {
    /// Takes the wanted name or, failing that, the first free one with a number after it.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        // C++ reserves many names that start with an underscore, and naga's own names have brackets.
        let plain = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let mut stem = plain.trim_start_matches('_').to_owned();
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 'v');
        }
        let (mut name, mut number) = (stem.clone(), 1);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }

    fn claim_all<'a>(&mut self, wanted: impl Iterator<Item = &'a Option<String>>) -> Vec<String> {
        wanted.map(|name| self.claim(name.as_deref().unwrap_or("unnamed"))).collect()
    }
}

/// The names of a module's declarations, in the order of their handles.
pub(super) struct Names {
    /// Functions start from this scope, so that no local hides anything of the module's.
    pub scope: Scope,
    types: Vec<Option<String>>,
    members: Vec<Vec<String>>,
    constants: Vec<String>,
    globals: Vec<String>,
    functions: Vec<String>,
}

impl Names {
    pub(super) fn new(module: &Module) -> Self {
        let mut scope = Scope(RESERVED.split_whitespace().map(String::from).collect());
        let types = module.types.iter().map(|(_, ty)| Some(scope.claim(ty.name.as_ref()?)));
        let types = types.collect();
        let members = module.types.iter().map(|(_, ty)| match &ty.inner {
            TypeInner::Struct { members, .. } => {
                scope.clone().claim_all(members.iter().map(|member| &member.name))
            }
            _ => Vec::new(),
        });
        Self {
            types,
            members: members.collect(),
            constants: scope.claim_all(module.constants.iter().map(|(_, it)| &it.name)),
            globals: scope.claim_all(module.global_variables.iter().map(|(_, it)| &it.name)),
            functions: scope.claim_all(module.functions.iter().map(|(_, it)| &it.name)),
            scope,
        }
    }

    /// The name of a struct or an alias.
    pub(super) fn of_type(&self, ty: Handle<Type>) -> Option<&str> {
        self.types[ty.index()].as_deref()
    }

    /// The names of a struct's members. Other types have none.
    pub(super) fn members(&self, ty: Handle<Type>) -> &[String] {
        &self.members[ty.index()]
    }

    pub(super) fn constant(&self, constant: Handle<Constant>) -> &str {
        &self.constants[constant.index()]
    }

    pub(super) fn global(&self, variable: Handle<GlobalVariable>) -> &str {
        &self.globals[variable.index()]
    }

    pub(super) fn function(&self, function: Handle<Function>) -> &str {
        &self.functions[function.index()]
    }
}
