//! Compiles each compute entry point of some WGSL files with RADV, and prints the compiler's
//! statistics as a table. `scripts/amd-kernels` runs it. wgpu can neither open RADV's pretended
//! device nor ask for these, so this is raw Vulkan.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::CString;
use std::path::PathBuf;

use ash::{khr::pipeline_executable_properties as executables, vk};
use naga::back::spv;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Our headings, and RADV's names for them.
const COLUMNS: [(&str, &str); 6] = [
    ("instructions", "Instructions"),
    ("vector registers", "VGPRs"),
    ("scalar registers", "SGPRs"),
    ("spilled registers", "Spilled VGPRs"),
    ("scratch, bytes a wave", "Scratch size"),
    ("occupancy, subgroups a SIMD", "Subgroups per SIMD"),
];

/// One entry point, with the options that wgpu gives our shaders on such a card.
fn to_spirv(module: &naga::Module, entry: &str) -> Result<Vec<u32>> {
    use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy::*};
    let info =
        naga::valid::Validator::new(Default::default(), Default::default()).validate(module)?;
    let options = spv::Options {
        lang_version: (1, 5),
        flags: spv::WriterFlags::empty(),
        // The hardware checks the bounds of buffers.
        bounds_check_policies: BoundsCheckPolicies {
            index: Restrict,
            buffer: Unchecked,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        ..Default::default()
    };
    let pipeline = spv::PipelineOptions {
        shader_stage: naga::ShaderStage::Compute,
        entry_point: entry.into(),
    };
    Ok(spv::write_vec(module, &info, &options, Some(&pipeline))?)
}

fn bindings(module: &naga::Module) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
    let describe = |variable: &naga::GlobalVariable| {
        let kind = match variable.space {
            naga::AddressSpace::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            _ => vk::DescriptorType::STORAGE_BUFFER,
        };
        let binding = vk::DescriptorSetLayoutBinding::default().binding(variable.binding?.binding);
        Some(
            binding
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE),
        )
    };
    module
        .global_variables
        .iter()
        .filter_map(|(_, variable)| describe(variable))
        .collect()
}

/// Its Vulkan objects are left for the end of the process to free.
struct Compiler {
    name: String,
    device: ash::Device,
    executables: executables::Device,
    _library: ash::Entry,
}

impl Compiler {
    fn open() -> Result<Self> {
        // SAFETY: every structure outlives the call that it is given to, and the library is kept
        // loaded.
        unsafe {
            let library = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let wanted = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = library.create_instance(&wanted, None)?;
            let name_of = |card| {
                let properties = instance.get_physical_device_properties(card);
                properties
                    .device_name_as_c_str()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned()
            };
            let card = instance
                .enumerate_physical_devices()?
                .into_iter()
                .find(|&card| name_of(card).contains("RADV"));
            let card = card.ok_or(
                "no RADV device: RADV_FORCE_FAMILY must name a family that this Mesa knows",
            )?;

            let mut robust =
                vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);
            let mut zeroing = vk::PhysicalDeviceVulkan13Features::default()
                .shader_zero_initialize_workgroup_memory(true);
            let mut statistics =
                vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                    .pipeline_executable_info(true);
            let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [
                executables::NAME.as_ptr(),
                ash::ext::robustness2::NAME.as_ptr(),
            ];
            let wanted = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&features)
                .push_next(&mut robust)
                .push_next(&mut zeroing)
                .push_next(&mut statistics);
            let device = instance.create_device(card, &wanted, None)?;
            let executables = executables::Device::new(&instance, &device);
            Ok(Self {
                name: name_of(card),
                device,
                executables,
                _library: library,
            })
        }
    }

    fn statistics(&self, module: &naga::Module, entry: &str) -> Result<BTreeMap<String, u64>> {
        let code = to_spirv(module, entry)?;
        let bindings = bindings(module);
        let entry = CString::new(entry)?;
        let device = &self.device;
        // SAFETY: naga has validated the module, the layout is made from it, and RADV's statistics
        // are all `u64`.
        unsafe {
            let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&set, None)?];
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&sets),
                None,
            )?;
            let shader = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let wanted = vk::ComputePipelineCreateInfo::default()
                .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
                .stage(stage.module(shader).name(&entry))
                .layout(layout);
            let pipelines =
                device.create_compute_pipelines(vk::PipelineCache::null(), &[wanted], None);
            let executable = vk::PipelineExecutableInfoKHR::default()
                .pipeline(pipelines.map_err(|(_, why)| why)?[0]);
            let named = |one: &vk::PipelineExecutableStatisticKHR| {
                Ok((
                    one.name_as_c_str()?.to_string_lossy().into_owned(),
                    one.value.u64,
                ))
            };
            self.executables
                .get_pipeline_executable_statistics(&executable)?
                .iter()
                .map(named)
                .collect()
        }
    }
}

fn main() -> Result<()> {
    let compiler = Compiler::open()?;
    println!("{}\n", compiler.name);
    println!(
        "| module | kernel | {} |",
        COLUMNS.map(|(heading, _)| heading).join(" | ")
    );
    println!("|{}", "---|".repeat(2 + COLUMNS.len()));
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let module = naga::front::wgsl::parse_str(&std::fs::read_to_string(&path)?)?;
        for entry in module
            .entry_points
            .iter()
            .filter(|entry| entry.stage == naga::ShaderStage::Compute)
        {
            let statistics = compiler.statistics(&module, &entry.name)?;
            let figures =
                COLUMNS.map(|(_, name)| statistics.get(name).map_or("?".into(), u64::to_string));
            println!(
                "| {} | {} | {} |",
                path.file_stem().unwrap_or_default().display(),
                entry.name,
                figures.join(" | ")
            );
        }
    }
    Ok(())
}
