//! Finds out what there is to draw with, before Bevy would panic for the lack of it.

use crate::vocabulary::named;
use anyhow::{Context, Result};

named! {
    /// `Draft` is painted on the CPU. `Full` is for a GPU, and adds physically based light, normal maps and multisampling.
    #[derive(clap::ValueEnum)]
    Quality { Draft, Full }
}

const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "there is no Vulkan driver to draw with: install one (sudo apt install libvulkan1 mesa-vulkan-drivers), which needs no GPU. Only stills and recordings with --quality draft can do without"
} else {
    "no graphics adapter was found: update the graphics driver. Only stills and recordings with --quality draft can do without"
};

/// `WGPU_BACKEND` chooses among them.
pub(super) fn backends() -> wgpu::Backends {
    wgpu::util::backend_bits_from_env().unwrap_or(wgpu::Backends::PRIMARY)
}

/// The best adapter's name, and the quality that suits it.
pub fn find_adapter() -> Result<(String, Quality)> {
    let backends = backends();
    let adapters = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..Default::default()
    })
    .enumerate_adapters(backends);
    let best =
        adapters.iter().map(wgpu::Adapter::get_info).min_by_key(|info| info.device_type == wgpu::DeviceType::Cpu);
    let best = best.context(NO_ADAPTER)?;
    Ok((best.name, if best.device_type == wgpu::DeviceType::Cpu { Quality::Draft } else { Quality::Full }))
}

pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}
