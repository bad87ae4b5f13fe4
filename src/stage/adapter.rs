//! Finds out what there is to draw with, before Bevy would panic for the lack of it.

use crate::vocabulary::named;
use anyhow::{Context, Result};

named! {
    /// `Draft` is painted on the CPU. `Full` is for a GPU, and adds shadows, multisampling and lighting at every pixel.
    #[derive(clap::ValueEnum)]
    Quality { Draft, Full }
}

/// The best adapter's name, and the quality that suits it.
pub fn find_adapter() -> Result<(String, Quality)> {
    let backends = wgpu::Backends::PRIMARY;
    let adapters = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..Default::default()
    })
    .enumerate_adapters(backends);
    let best =
        adapters.iter().map(wgpu::Adapter::get_info).min_by_key(|info| info.device_type == wgpu::DeviceType::Cpu);
    let best = best.context("there is no Vulkan driver to draw with: install one (sudo apt install libvulkan1 mesa-vulkan-drivers), which needs no GPU. Only stills and recordings with --quality draft can do without")?;
    Ok((best.name, if best.device_type == wgpu::DeviceType::Cpu { Quality::Draft } else { Quality::Full }))
}

pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}
