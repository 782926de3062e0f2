//! Rewrites a component so that the host can read and write its memories and globals, which wasmtime keeps to itself.
//!
//! Each core module exports them, and one more module at the end makes them functions of the component. No function's
//! body or index changes, so the mission burns the same fuel and has the same backtraces.

use wasm_encoder::{
    Alias, BlockType, CanonicalFunctionSection, CanonicalOption, CodeSection, ComponentAliasSection,
    ComponentExportKind, ComponentExportSection, ComponentImportSection, ComponentSection, ComponentSectionId,
    ComponentTypeRef, ComponentTypeSection, ComponentValType, ConstExpr, Encode, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, GlobalSection, GlobalType, ImportSection, InstanceSection, InstructionSink, MemoryType,
    Module, ModuleArg, ModuleSection, PrimitiveValType, SectionId, TypeSection, ValType,
};
use wasmparser::types::TypesRef;
use wasmparser::{BinaryReader, Validator};

use super::survey::{ModuleState, Survey};

/// Changes with what this file makes, since machine code is cached.
pub(crate) const VERSION: u32 = 1;

/// The import that is shown the bytes that are read.
pub(super) const TAKE: &str = "runhost-take";
/// Says where the next write goes.
pub(super) const AIM: &str = "runhost-aim";
pub(super) const COUNT_GLOBALS: &str = "runhost-count-globals";
pub(super) const GET_GLOBAL: &str = "runhost-get-global";
pub(super) const SET_GLOBAL: &str = "runhost-set-global";
const REALLOC: &str = "realloc";
const WRITTEN: &str = "written";
const HOST: &str = "host";
const HEADER_BYTES: usize = 8;

/// `verb` is `grow`, `read` or `write`.
pub(super) fn of_memory(verb: &str, memory: usize) -> String {
    format!("runhost-{verb}-m{memory}")
}

fn exported(kind: ExportKind, index: u32) -> String {
    format!("runhost:{kind:?}-{index}")
}

/// `None` if it can't be saved.
pub(crate) fn with_accessor(component: &[u8]) -> Option<Vec<u8>> {
    let (types, survey) = (Validator::new().validate_all(component).ok()?, Survey::of(component)?);
    // Otherwise some are aliases, and the survey's indexes are off.
    (types.as_ref().module_count() as usize == survey.modules.len()).then_some(())?;
    let (mut out, mut modules) = (component[..HEADER_BYTES].to_vec(), survey.modules.iter());
    for (id, body) in sections(component)? {
        out.push(id);
        if id == ComponentSectionId::CoreModule as u8 {
            with_exports(body, modules.next()?)?.as_slice().encode(&mut out);
        } else {
            body.encode(&mut out);
        }
    }
    Accessor::new(&survey).append_to(&mut out, &types.as_ref());
    Some(out)
}

fn sections(binary: &[u8]) -> Option<Vec<(u8, &[u8])>> {
    let (mut reader, mut sections) = (BinaryReader::new(binary.get(HEADER_BYTES..)?, 0), Vec::new());
    while !reader.eof() {
        let (id, size) = (reader.read_u8().ok()?, reader.read_var_u32().ok()?);
        sections.push((id, reader.read_bytes(size as usize).ok()?));
    }
    Some(sections)
}

fn with_exports(module: &[u8], state: &ModuleState) -> Option<Vec<u8>> {
    use SectionId::{Code, Data, DataCount, Element, Export, Start};
    let mut sections = sections(module)?;
    let later = [Export, Start, Element, DataCount, Code, Data].map(|id| id as u8);
    let place = sections.iter().position(|(id, _)| later.contains(id)).unwrap_or(sections.len());
    let has_exports = sections.get(place).is_some_and(|(id, _)| *id == Export as u8);
    let mut old = BinaryReader::new(if has_exports { sections.remove(place).1 } else { &[0] }, 0);

    let mut exports = Vec::new();
    (old.read_var_u32().ok()? as usize + state.memories.len() + state.globals.len()).encode(&mut exports);
    exports.extend_from_slice(old.read_bytes(old.bytes_remaining()).ok()?);
    let memories = state.memories.iter().map(|&index| (ExportKind::Memory, index));
    for (kind, index) in memories.chain(state.globals.iter().map(|&(index, _)| (ExportKind::Global, index))) {
        exported(kind, index).encode(&mut exports);
        kind.encode(&mut exports);
        index.encode(&mut exports);
    }
    sections.insert(place, (Export as u8, &exports));
    let mut out = module[..HEADER_BYTES].to_vec();
    for (id, body) in sections {
        out.push(id);
        body.encode(&mut out);
    }
    Some(out)
}

/// A core instance, and the name of one of its exports.
type Place = (u32, String);

struct Accessor {
    memories: Vec<Place>,
    globals: Vec<(Place, ValType)>,
}

/// A function of the accessor, which the component exports under the same name.
struct Routine {
    name: String,
    params: &'static [ValType],
    result: Option<ValType>,
    body: Function,
}

fn routine(
    name: impl Into<String>,
    params: &'static [ValType],
    result: Option<ValType>,
    write: impl FnOnce(&mut InstructionSink<'_>),
) -> Routine {
    let mut body = Function::new([]);
    write(&mut body.instructions());
    body.instructions().end();
    Routine { name: name.into(), params, result, body }
}

impl Accessor {
    fn new(survey: &Survey) -> Self {
        let (mut memories, mut globals) = (Vec::new(), Vec::new());
        for (instance, module) in survey.stateful() {
            memories.extend(module.memories.iter().map(|&index| (instance, exported(ExportKind::Memory, index))));
            for &(index, kind) in &module.globals {
                let kind = match kind {
                    wasmparser::ValType::I32 => ValType::I32,
                    wasmparser::ValType::F32 => ValType::F32,
                    wasmparser::ValType::F64 => ValType::F64,
                    _ => ValType::I64,
                };
                globals.push(((instance, exported(ExportKind::Global, index)), kind));
            }
        }
        Self { memories, globals }
    }

    fn routines(&self) -> Vec<Routine> {
        use ValType::{F32, F64, I32, I64};
        let (aim, kinds) = (self.globals.len() as u32, || (0..).zip(self.globals.iter().map(|(_, kind)| *kind)));
        let mut routines = vec![
            routine(AIM, &[I32], None, |code| _ = code.local_get(0).global_set(aim)),
            routine(COUNT_GLOBALS, &[], Some(I32), |code| _ = code.i32_const(aim as i32)),
            routine(GET_GLOBAL, &[I32], Some(I64), |code| {
                for (index, kind) in kinds() {
                    code.local_get(0).i32_const(index as i32).i32_eq().if_(BlockType::Empty).global_get(index);
                    match kind {
                        I32 => code.i64_extend_i32_u(),
                        F32 => code.i32_reinterpret_f32().i64_extend_i32_u(),
                        F64 => code.i64_reinterpret_f64(),
                        _ => &mut *code,
                    };
                    code.return_().end();
                }
                code.i64_const(0);
            }),
            routine(SET_GLOBAL, &[I32, I64], None, |code| {
                for (index, kind) in kinds() {
                    code.local_get(0).i32_const(index as i32).i32_eq().if_(BlockType::Empty).local_get(1);
                    match kind {
                        I32 => code.i32_wrap_i64(),
                        F32 => code.i32_wrap_i64().f32_reinterpret_i32(),
                        F64 => code.f64_reinterpret_i64(),
                        _ => &mut *code,
                    };
                    code.global_set(index).end();
                }
            }),
        ];
        for memory in 0..self.memories.len() {
            let index = memory as u32;
            routines.extend([
                routine(of_memory("grow", memory), &[I32], Some(I32), |code| _ = code.local_get(0).memory_grow(index)),
                routine(of_memory("read", memory), &[I32; 2], None, |code| {
                    code.local_get(0).local_get(1).call(index);
                }),
            ]);
        }
        routines
    }

    /// A list that is passed to a component is copied to wherever its `realloc` says. That is all there is to a write.
    fn helpers(&self) -> [Routine; 2] {
        let aim = self.globals.len() as u32;
        [
            routine(REALLOC, &[ValType::I32; 4], Some(ValType::I32), |code| _ = code.global_get(aim)),
            routine(WRITTEN, &[ValType::I32; 2], None, |_| {}),
        ]
    }

    fn module(&self, routines: &[Routine]) -> Module {
        let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
        types.ty().function([ValType::I32; 2], []);
        for (memory, (instance, name)) in self.memories.iter().enumerate() {
            let any = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
            imports.import(&instance.to_string(), name, any);
            imports.import(HOST, &memory.to_string(), EntityType::Function(0));
        }
        let mutable = |val_type| GlobalType { val_type, mutable: true, shared: false };
        for ((instance, name), kind) in &self.globals {
            imports.import(&instance.to_string(), name, mutable(*kind));
        }
        let mut globals = GlobalSection::new();
        globals.global(mutable(ValType::I32), &ConstExpr::i32_const(0));

        let (mut functions, mut exports, mut code) = (FunctionSection::new(), ExportSection::new(), CodeSection::new());
        for (index, routine) in (self.memories.len() as u32..).zip(routines) {
            functions.function(types.len());
            types.ty().function(routine.params.iter().copied(), routine.result);
            exports.export(&routine.name, ExportKind::Func, index);
            code.function(&routine.body);
        }
        let mut module = Module::new();
        module.section(&types).section(&imports).section(&functions).section(&globals).section(&exports).section(&code);
        module
    }

    /// Everything gets the next free index of its kind, so `before` says where those begin.
    fn append_to(&self, out: &mut Vec<u8>, before: &TypesRef<'_>) {
        let (mut routines, count) = (self.routines(), self.memories.len() as u32);
        let exported = routines.len();
        routines.extend(self.helpers());

        let (first_type, take) = (before.component_type_count(), before.component_function_count());
        let (bytes_type, first_routine_type) = (first_type + 1, first_type + 2);
        types_of(&routines[..exported], first_type).append_to_component(out);
        ComponentImportSection::new().import(TAKE, ComponentTypeRef::Func(bytes_type)).append_to_component(out);
        aliases(self.memories.iter().map(|(instance, name)| (*instance, ExportKind::Memory, name)))
            .append_to_component(out);
        let memory = |index| CanonicalOption::Memory(before.memory_count() + index);
        let mut lowered = CanonicalFunctionSection::new();
        (0..count).for_each(|index| _ = lowered.lower(take, [memory(index)]));
        lowered.append_to_component(out);

        let (first_take, host) = (before.function_count(), before.core_instance_count());
        ModuleSection(&self.module(&routines)).append_to_component(out);
        let owners = self.memories.iter().chain(self.globals.iter().map(|(place, _)| place));
        let arguments = owners.map(|(instance, _)| (instance.to_string(), *instance)).chain([(HOST.to_owned(), host)]);
        let arguments: std::collections::BTreeMap<_, _> = arguments.collect();
        InstanceSection::new()
            .export_items((0..count).map(|index| (index.to_string(), ExportKind::Func, first_take + index)))
            .instantiate(before.module_count(), arguments.into_iter().map(|(name, it)| (name, ModuleArg::Instance(it))))
            .append_to_component(out);
        aliases(routines.iter().map(|routine| (host + 1, ExportKind::Func, &routine.name))).append_to_component(out);

        let (first_routine, mut lifted) = (first_take + count, CanonicalFunctionSection::new());
        let (realloc, written) = (first_routine + exported as u32, first_routine + exported as u32 + 1);
        (0..exported as u32).for_each(|index| _ = lifted.lift(first_routine + index, first_routine_type + index, []));
        (0..count)
            .for_each(|index| _ = lifted.lift(written, bytes_type, [memory(index), CanonicalOption::Realloc(realloc)]));
        lifted.append_to_component(out);
        let writes = (0..self.memories.len()).map(|memory| of_memory("write", memory));
        let names = routines.into_iter().take(exported).map(|routine| routine.name).chain(writes);
        let mut exports = ComponentExportSection::new();
        for (index, name) in (take + 1..).zip(names) {
            exports.export(name.as_str(), ComponentExportKind::Func, index, None);
        }
        exports.append_to_component(out);
    }
}

/// A list of bytes, a function that takes one, and then each routine's.
fn types_of(routines: &[Routine], first: u32) -> ComponentTypeSection {
    let unsigned = |kind: &ValType| {
        ComponentValType::Primitive(if *kind == ValType::I64 { PrimitiveValType::U64 } else { PrimitiveValType::U32 })
    };
    let mut types = ComponentTypeSection::new();
    types.defined_type().list(PrimitiveValType::U8);
    types.function().params([("bytes", ComponentValType::Type(first))]).result(None);
    for routine in routines {
        let params = ["a", "b"].into_iter().zip(routine.params.iter().map(unsigned));
        types.function().params(params).result(routine.result.as_ref().map(unsigned));
    }
    types
}

fn aliases<'a>(exports: impl Iterator<Item = (u32, ExportKind, &'a String)>) -> ComponentAliasSection {
    let mut section = ComponentAliasSection::new();
    exports.for_each(|(instance, kind, name)| _ = section.alias(Alias::CoreInstanceExport { instance, kind, name }));
    section
}
