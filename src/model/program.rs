//! A model that has been read and found sound: its settings, its state, its outcomes and its shader.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use naga::{AddressSpace, Function, Handle, Module, Type, TypeInner};
use serde::{Deserialize, Serialize};

use super::fields::{Field, Shape};
use super::limits::{self, MAX_OUTCOMES, MAX_STATE};
use super::mistakes::File;
use super::settings::Settings;
use super::{examples, shader, tokens};
use crate::error::{Error, Result, within};
use crate::files;

/// What the engine supplies, and what each gives.
const SUPPLIED: [(&str, &str); 3] = [
    ("random_u32", "u32"),
    ("random_uniform", "f32"),
    ("random_normal", "f32"),
];

const START: &str = "fn start() -> State";
const ADVANCE: &str = "fn advance(state: ptr<function, State>) -> bool";
const FINISH: &str = "fn finish(state: State) -> Outcome";

pub(crate) struct Program {
    /// Its file, or the example that it is.
    pub name: String,
    pub text: String,
    pub settings: Settings,
    pub state: Vec<Field>,
    pub outcomes: Vec<Field>,
    pub(super) shaders: shader::Shaders,
}

/// Clones share it. A file holds its text, so a checkpoint or a shard needs no other file.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Model(Arc<Program>);

/// The model alone, so that naga's places are those of the user's file.
fn parse_alone(file: File) -> Result<Module> {
    let declared = Vec::from_iter(tokens::declared(&tokens::tokens(file.text)));
    let wanted = SUPPLIED.iter().filter(|(name, _)| !declared.contains(name));
    let stand_ins: String = wanted
        .map(|(name, gives)| format!("\n\nfn {name}() -> {gives} {{ return {gives}(); }}"))
        .collect();
    naga::front::wgsl::parse_str(&format!("{}{stand_ins}", file.text)).map_err(|error| {
        // With a brace left open, the parser runs on into the stand-ins.
        let is_the_users = error.labels().any(|(span, _)| file.holds(span));
        let without = (!is_the_users).then(|| naga::front::wgsl::parse_str(file.text).err());
        let error = without.flatten().unwrap_or(error);
        file.syntax_mistake(&error, &SUPPLIED.map(|(name, _)| name))
    })
}

/// What `read` finds in the function that `signature` names, if that has the right form.
fn read_function<T>(
    file: File,
    module: &Module,
    signature: &str,
    read: impl Fn(&[Handle<Type>], Handle<Type>) -> Option<T>,
) -> Result<T> {
    let name = signature.split([' ', '(']).nth(1).unwrap_or_default();
    let mut functions = module.functions.iter();
    let is_it = |(_, function): &(_, &Function)| function.name.as_deref() == Some(name);
    let (handle, function) = functions.find(is_it).ok_or_else(|| {
        file.mistake(format!(
            "the function `{name}` is missing; a model needs `{signature}`"
        ))
    })?;
    let arguments = Vec::from_iter(function.arguments.iter().map(|argument| argument.ty));
    let result = function.result.as_ref();
    result
        .and_then(|result| read(&arguments, result.ty))
        .ok_or_else(|| {
            let why = format!("this must be `{signature}`, where State and Outcome are structs");
            file.mistake_at(module.functions.get_span(handle), why)
        })
}

/// The name and the shape of the state, and the shape of the outcome.
fn read_signatures(file: File, module: &Module) -> Result<(String, Shape, Shape)> {
    let inner = |ty| &module.types[ty].inner;
    let as_struct = |ty| match inner(ty) {
        TypeInner::Struct { .. } => Some((module.types[ty].name.clone()?, Shape::of(module, ty)?)),
        _ => None,
    };
    let (state, (name, shape)) = read_function(file, module, START, |arguments, result| {
        Some((result, as_struct(result)?)).filter(|_| arguments.is_empty())
    })?;
    read_function(file, module, ADVANCE, |arguments, result| {
        let pointer = TypeInner::Pointer {
            base: state,
            space: AddressSpace::Function,
        };
        let takes_the_state = matches!(arguments, &[only] if *inner(only) == pointer);
        (takes_the_state && *inner(result) == TypeInner::Scalar(naga::Scalar::BOOL)).then_some(())
    })?;
    let (_, outcome) = read_function(file, module, FINISH, |arguments, result| {
        as_struct(result).filter(|_| arguments == [state])
    })?;
    Ok((name, shape, outcome))
}

impl Model {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        // So that one model is the same job on every system.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let file = File { name, text: &text };
        limits::check_text(file)?;
        let module = parse_alone(file)?;
        limits::check_declarations(file, &module)?;
        file.validate(&module)?;
        let size = limits::check_sizes(file, &module)?;
        let (state_name, state, outcome) = read_signatures(file, &module)?;
        let fields = |what: &str, shape: &Shape, most| {
            let fields = shape.fields();
            let counted = format!("the number of values in its {what}");
            within(&counted, fields.len(), 1..=most).map_err(|why| file.mistake(why))?;
            Ok::<_, Error>(fields)
        };
        let state_fields = fields("state", &state, MAX_STATE)?;
        let outcomes = fields("outcome", &outcome, MAX_OUTCOMES)?;
        let settings = Settings::of(file, module)?;
        let state = (state_name.as_str(), &state);
        let shaders = shader::shaders(&text, &settings.list, state, &outcome, size);
        // What only a fragment shader may do shows once there is an entry point.
        let whole = naga::front::wgsl::parse_str(&shaders.stepwise.text(None));
        let unplaced = File { name, text: "" };
        unplaced.validate(&whole.map_err(|error| file.mistake(error.message()))?)?;
        Ok(Self(Arc::new(Program {
            name: name.into(),
            text,
            settings,
            state: state_fields,
            outcomes,
            shaders,
        })))
    }

    /// A file, or an example's name.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        if files::may_be_a_name(path) {
            let (name, text) = examples::named(&name)
                .map_err(|why| Error::input(format!("there is no file {name}, and {why}")))?;
            return Self::parse(name, text);
        }
        Self::parse(&name, &files::load(path, |text| Ok(text.to_owned()))?)
    }

    /// Its name without folders or an ending.
    pub fn title(&self) -> String {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default();
        stem.to_string_lossy().into()
    }
}

impl Deref for Model {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.0
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl TryFrom<String> for Model {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse("the model", &text)
    }
}

impl From<Model> for String {
    fn from(model: Model) -> Self {
        model.text.clone()
    }
}
