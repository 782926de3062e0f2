//! Finds all the state of a component, or that some of it is out of reach.

use runhost_model::bounds;
use wasmparser::{CanonicalFunction, FunctionBody, Instance, Operator, Parser, Payload, TypeRef, ValType};

/// A compiler makes one or two.
const MOST_GLOBALS: usize = 64;

/// What a core module defines and can change, by its own indexes.
#[derive(Default)]
pub(super) struct ModuleState {
    pub memories: Vec<u32>,
    pub globals: Vec<(u32, ValType)>,
    memory_count: u32,
    global_count: u32,
}

#[derive(Default)]
pub(super) struct Survey {
    pub modules: Vec<ModuleState>,
    /// For each core instance its module, unless it only gathers others' exports.
    pub instances: Vec<Option<usize>>,
}

impl Survey {
    /// `None` if it keeps state in tables, segments, resources or a nested component.
    pub fn of(component: &[u8]) -> Option<Self> {
        let (mut survey, mut depth) = (Self::default(), 0);
        for payload in Parser::new(0).parse_all(component) {
            match payload.ok()? {
                Payload::Version { .. } => depth += 1,
                Payload::End(_) => depth -= 1,
                Payload::ModuleSection { .. } | Payload::InstanceSection(_) | Payload::ComponentCanonicalSection(_)
                    if depth > 1 =>
                {
                    return None;
                }
                Payload::ModuleSection { .. } => survey.modules.push(ModuleState::default()),
                Payload::InstanceSection(instances) => {
                    for instance in instances {
                        survey.instances.push(match instance.ok()? {
                            Instance::Instantiate { module_index, .. } => Some(module_index as usize),
                            Instance::FromExports(_) => None,
                        });
                    }
                }
                Payload::ComponentCanonicalSection(functions) => {
                    use CanonicalFunction::{Lift, Lower};
                    functions.into_iter().all(|it| matches!(it, Ok(Lift { .. } | Lower { .. }))).then_some(())?;
                }
                Payload::CodeSectionEntry(body) => changes_only_memories_and_globals(&body).then_some(())?,
                other => survey.modules.last_mut().map_or(Some(()), |module| module.take_in(other))?,
            }
        }
        survey.is_modest().then_some(survey)
    }

    /// Each instance of a module, by its index.
    pub fn stateful(&self) -> impl Iterator<Item = (u32, &ModuleState)> {
        (0..).zip(&self.instances).filter_map(|(index, module)| Some((index, self.modules.get((*module)?)?)))
    }

    /// The accessor is one more instance, and must not be what takes a mission over its limit.
    fn is_modest(&self) -> bool {
        self.stateful().count() <= bounds::MISSION_INSTANCES / 2
            && self.stateful().map(|(_, module)| module.memories.len()).sum::<usize>() <= bounds::MISSION_MEMORIES
            && self.stateful().map(|(_, module)| module.globals.len()).sum::<usize>() <= MOST_GLOBALS
    }
}

impl ModuleState {
    fn take_in(&mut self, payload: Payload<'_>) -> Option<()> {
        match payload {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    match import.ok()?.ty {
                        TypeRef::Memory(_) => self.memory_count += 1,
                        TypeRef::Global(_) => self.global_count += 1,
                        _ => {}
                    }
                }
            }
            Payload::MemorySection(memories) => {
                (memories.count() as usize <= bounds::MISSION_MEMORIES).then_some(())?;
                self.memories.extend((self.memory_count..).take(memories.count() as usize));
            }
            Payload::GlobalSection(globals) => {
                for (index, global) in (self.global_count..).zip(globals) {
                    let kind = global.ok()?.ty;
                    match kind.content_type {
                        _ if !kind.mutable => {}
                        ValType::V128 | ValType::Ref(_) => return None,
                        number => self.globals.push((index, number)),
                    }
                }
            }
            _ => {}
        }
        Some(())
    }
}

fn changes_only_memories_and_globals(body: &FunctionBody<'_>) -> bool {
    use Operator::{DataDrop, ElemDrop, TableCopy, TableFill, TableGrow, TableInit, TableSet};
    let is_harmless = |operator: wasmparser::Result<Operator<'_>>| match operator {
        Ok(TableSet { .. } | TableGrow { .. } | TableFill { .. } | TableCopy { .. } | TableInit { .. }) => false,
        Ok(DataDrop { .. } | ElemDrop { .. }) | Err(_) => false,
        Ok(_) => true,
    };
    body.get_operators_reader().is_ok_and(|operators| operators.into_iter().all(is_harmless))
}
