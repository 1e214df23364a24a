//! A model's settings, which are its overrides.

use std::collections::BTreeMap;

use naga::valid::ModuleInfo;
use naga::{Expression, Handle, Literal, Module};

use super::fields::Scalar;
use super::limits::MAX_SETTINGS;
use super::mistakes::File;
use crate::error::{Result, bad, find_name, within};
use crate::numbers::{parse_number, parse_switch, parse_values};

/// Values by their settings' names.
pub(crate) type Chosen = BTreeMap<String, f64>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Preset {
    Value(f64),
    /// It is worked out, perhaps from other settings.
    Formula,
    Missing,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setting {
    pub name: String,
    pub scalar: Scalar,
    pub preset: Preset,
    /// The comment at the end of its line.
    pub help: String,
}

/// The shortest decimal that names an f32: 0.49, and not 0.4900000095.
fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

fn constant_value(module: &Module, expression: Handle<Expression>) -> Option<f64> {
    match module.global_expressions[expression] {
        Expression::Literal(Literal::Bool(value)) => Some(value.into()),
        Expression::Literal(Literal::I32(value)) => Some(value.into()),
        Expression::Literal(Literal::U32(value)) => Some(value.into()),
        Expression::Literal(Literal::F32(value)) => Some(shortest(value)),
        Expression::ZeroValue(_) => Some(0.0),
        Expression::Constant(constant) => constant_value(module, module.constants[constant].init),
        _ => None,
    }
}

impl Setting {
    /// The value as the model will get it, if it can.
    pub fn check(&self, value: f64) -> Result<f64> {
        let name = &self.name;
        let range = match self.scalar {
            Scalar::Float => {
                let single = value as f32;
                return match single.is_normal() || value == 0.0 {
                    true => Ok(shortest(single) + 0.0),
                    false => Err(bad!(
                        "{name} is {value:e}, but an f32 holds sizes from 1.2e-38 to 3.4e38, and 0"
                    )),
                };
            }
            _ if value.fract() != 0.0 => {
                let kind = self.scalar.wgsl_name();
                return Err(bad!(
                    "{name} is {value}, but its type, {kind}, has no fractions"
                ));
            }
            Scalar::Bool => 0.0..=1.0,
            Scalar::Signed => i32::MIN.into()..=i32::MAX.into(),
            Scalar::Unsigned => 0.0..=u32::MAX.into(),
        };
        within(name, value + 0.0, range)
    }

    pub fn parse(&self, text: &str) -> Result<f64> {
        let value = match self.scalar {
            Scalar::Bool => parse_switch(text).map(f64::from),
            _ => parse_number(text),
        };
        self.check(value.map_err(|error| error.at(&self.name))?)
    }

    /// A list or a range.
    pub fn parse_several(&self, text: &str) -> Result<Vec<f64>> {
        if !text.contains(':') {
            return text.split(',').map(|word| self.parse(word)).collect();
        }
        let values = parse_values(text)?.into_iter();
        values.map(|value| self.check(value)).collect()
    }
}

pub(crate) struct Settings {
    pub list: Vec<Setting>,
    /// The overrides alone, from which naga works out the formulas.
    formulas: (Module, ModuleInfo),
}

/// naga drops every override that no entry point reads, so this has one that reads them all.
fn only_overrides(mut module: Module) -> Module {
    let mut reader = naga::Function::default();
    for (handle, declared) in module.overrides.iter_mut() {
        declared.id = None;
        let read = Expression::Override(handle);
        let read = reader.expressions.append(read, Default::default());
        reader.named_expressions.insert(read, "setting".into());
    }
    module.entry_points.push(naga::EntryPoint {
        name: "settings".into(),
        stage: naga::ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size: [1; 3],
        workgroup_size_overrides: None,
        function: reader,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    module
}

impl Settings {
    pub(super) fn of(file: File, module: Module) -> Result<Self> {
        let count = module.overrides.len();
        within("the number of overrides", count, 0..=MAX_SETTINGS)
            .map_err(|why| file.mistake(why))?;
        let mut declared = Vec::from_iter(module.overrides.iter());
        let start_of = |handle| {
            module
                .overrides
                .get_span(handle)
                .to_range()
                .map(|it| it.start)
        };
        declared.sort_by_key(|&(handle, _)| start_of(handle));
        let setting = |(handle, declared): (_, &naga::Override)| {
            let line = file.text[start_of(handle)?..].lines().next()?;
            let comment = line.split_once("//").map_or("", |(_, comment)| comment);
            let preset = declared.init.map_or(Preset::Missing, |formula| {
                constant_value(&module, formula).map_or(Preset::Formula, Preset::Value)
            });
            Some(Setting {
                name: declared.name.clone()?,
                scalar: Scalar::of(module.types[declared.ty].inner.scalar()?),
                preset,
                help: comment.trim_start_matches('/').trim().into(),
            })
        };
        let list = declared.into_iter().filter_map(setting).collect();
        let module = only_overrides(module);
        let info = file.validate(&module)?;
        Ok(Self {
            list,
            formulas: (module, info),
        })
    }

    pub fn named(&self, name: &str) -> Result<&Setting> {
        if self.list.is_empty() {
            return Err(bad!(
                "there is no setting \"{name}\": this model has no `override`"
            ));
        }
        let names = self.list.iter().map(|setting| &setting.name);
        Ok(&self.list[find_name("setting", name.trim(), names)?])
    }

    /// Splits `goal=30`.
    pub fn split<'a>(&self, text: &'a str) -> Result<(&Setting, &'a str)> {
        let (name, value) = text
            .split_once('=')
            .ok_or_else(|| bad!("\"{text}\" needs a setting and a value, as in goal=30"))?;
        Ok((self.named(name)?, value))
    }

    /// Of those that have a plain one.
    pub fn presets(&self) -> Chosen {
        let preset = |setting: &Setting| match setting.preset {
            Preset::Value(value) => Some((setting.name.clone(), value)),
            Preset::Formula | Preset::Missing => None,
        };
        self.list.iter().filter_map(preset).collect()
    }

    /// Every setting's value, in order: what is chosen, or else what the model says.
    pub fn values(&self, chosen: &Chosen) -> Result<Vec<f64>> {
        let lacks = |preset| {
            let mut settings = self.list.iter();
            settings.find(|it| it.preset == preset && !chosen.contains_key(&it.name))
        };
        if let Some(Setting { name, .. }) = lacks(Preset::Missing) {
            return Err(bad!(
                "{name} has no value in the model; give it one there, or set it, as in --set \
                 {name}=1"
            ));
        }
        let worked_out = match lacks(Preset::Formula) {
            Some(_) => self.work_out(chosen)?,
            None => Chosen::new(),
        };
        let value = |Setting { name, preset, .. }: &Setting| match (
            chosen.get(name).or(worked_out.get(name)),
            preset,
        ) {
            (Some(&value), _) | (None, &Preset::Value(value)) => Ok(value),
            _ => Err(bad!("{name} cannot be worked out")),
        };
        self.list.iter().map(value).collect()
    }

    fn work_out(&self, chosen: &Chosen) -> Result<Chosen> {
        let (module, info) = &self.formulas;
        let known = chosen.clone().into_iter().collect();
        let (module, _) = naga::back::pipeline_constants::process_overrides(
            module, info, None, &known,
        )
        .map_err(|why| bad!("the settings that follow from others cannot be worked out: {why}"))?;
        let value = |(_, constant): (_, &naga::Constant)| {
            Some((
                constant.name.clone()?,
                constant_value(&module, constant.init)?,
            ))
        };
        Ok(module.constants.iter().filter_map(value).collect())
    }
}
