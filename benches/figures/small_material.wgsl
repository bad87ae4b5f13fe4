// Takes the place of the stage's shader: a key and an ambient light at each vertex, and one texel at each pixel.
#import bevy_pbr::mesh_functions::get_world_from_local
#import bevy_pbr::mesh_view_bindings::view

struct Settings {
    to_key: vec3<f32>,
    key: vec3<f32>,
    ambient: vec3<f32>,
    cutoff: f32,
}

@group(2) @binding(0) var<uniform> settings: Settings;
@group(2) @binding(1) var picture: texture_2d<f32>;
@group(2) @binding(2) var picture_sampler: sampler;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) colour: vec4<f32>,
}

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Varying {
    let placing = get_world_from_local(in.instance);
    var colour = in.colour;
#ifndef UNLIT
    let normal = normalize((placing * vec4(in.normal, 0.0)).xyz);
    colour *= vec4(settings.key * max(dot(normal, settings.to_key), 0.0) + settings.ambient, 1.0);
#endif
    return Varying(view.clip_from_world * placing * vec4(in.position, 1.0), in.uv, colour);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    var colour = in.colour;
#ifdef TEXTURED
    let texel = textureSample(picture, picture_sampler, in.uv);
    colour *= vec4(texel.rgb * texel.rgb, texel.a);
#endif
#ifdef SEE_THROUGH
    if colour.a < settings.cutoff {
        discard;
    }
    return colour;
#else
    return vec4(colour.rgb, 1.0);
#endif
}
