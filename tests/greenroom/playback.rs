//! What the audio device is given.

use crate::support::{SPAT, Sandbox};
use bevy::audio::Decodable;
use greenroom::internal::{Mix, Options, Production, VoiceEngine, sample_at};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

thread_local! {
    static HEAP_CALLS: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator, counting each thread's calls.
struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every call is passed on unchanged, and the count needs no allocation.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn the_device_gets_the_exported_mix_without_touching_the_heap() {
    let sandbox = Sandbox::new();
    let options = Options { voice: Some(VoiceEngine::Espeak), ..sandbox.options() };
    let mut production = Production::from_text("a.fountain", SPAT, options).unwrap();
    let take = Arc::new(production.take().unwrap());
    let samples = sample_at(take.lines[0].words[2])..sample_at(take.duration);
    let soundtrack = Arc::new(production.soundtrack(take).unwrap());
    let exported = soundtrack.render(samples.clone(), None).unwrap().into_flattened();
    assert!(exported.iter().any(|sample| *sample > 0.1));

    let mut device = Mix::new(soundtrack, samples.start).decoder();
    let mut played = Vec::with_capacity(exported.len());
    let calls_before = HEAP_CALLS.get();
    played.extend(device.by_ref().take(exported.len()));
    assert_eq!(HEAP_CALLS.get(), calls_before);
    assert!(played == exported);
}
