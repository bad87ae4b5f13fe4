// One shader for everything on the stage. painted/light.rs lights `draft` in the same way.
#import bevy_pbr::mesh_functions::get_world_from_local
#import bevy_pbr::mesh_view_bindings::view
#import bevy_pbr::shadows::fetch_directional_shadow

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
#ifdef LINED
    @location(4) expression: vec3<f32>,
#endif
}

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
#ifndef UNLIT
    @location(1) colour: vec4<f32>,
    @location(2) normal: vec3<f32>,
    @location(3) world: vec3<f32>,
#endif
#ifdef LINED
    @location(4) lines: vec2<f32>,
#endif
}

struct Light {
    diffuse: vec3<f32>,
    gloss: vec3<f32>,
}

fn squared(x: f32) -> f32 {
    return x * x;
}

// A highlight without a power function: the larger `tightness`, the smaller it is.
fn highlight(cosine: f32, tightness: f32) -> f32 {
    return squared(squared(max(1.0 - (1.0 - cosine) * tightness, 0.0)));
}

fn shade(normal: vec3<f32>, world: vec3<f32>, lit: f32) -> Light {
    let eye = normalize(view.world_position - world);
    let key = settings.to_key;
    let key_colour = settings.key;
    let ambient = settings.ambient;
    let facing = dot(normal, eye);
    let towards = dot(normal, key);
    let halfway = normalize(key + eye);
    // The rim light stands behind the cast, opposite the key.
    let behind = normalize(vec3(0.0, 0.55, 0.0) - (key - eye * dot(key, eye)) * vec3(1.6, 0.0, 1.6) - eye * 0.55);
    let rim = max(dot(normal, behind), 0.0) * squared(1.0 - abs(facing)) * (ambient * 1.5 + 0.45);
    var wrap = vec3(0.2);
#ifdef SKIN
    // Red light travels furthest under the skin.
    wrap = vec3(0.4, 0.24, 0.19);
#endif
    let direct = clamp((towards + wrap) / (1.0 + wrap), vec3(0.0), vec3(1.0));
    var light: Light;
    light.diffuse = key_colour * direct * mix(sqrt(direct), direct, 0.25) * lit + ambient * (0.62 + 0.28 * normal.y + 0.3 * facing) + rim * 1.3;
    light.gloss = rim * 0.04;
#ifdef SKIN
    light.gloss += key_colour * lit * (0.03 * highlight(dot(normal, halfway), 3.0) + 0.035 * highlight(dot(normal, halfway), 14.0)) + rim * 0.05;
#endif
#ifdef HAIR
    // Strands run down the head, so their highlight is a ring around it.
    let ring = squared(max(1.0 - abs(normal.y - halfway.y - 0.14) * 3.6, 0.0)) * max(towards, 0.0);
    light.diffuse = (light.diffuse + key_colour * ring * 0.7 * lit) * mix(0.35, 1.0, smoothstep(-0.5, 0.0, facing));
    light.gloss += key_colour * ring * 0.035 * lit;
#endif
#ifdef WET
    light.gloss = key_colour * 0.25 * highlight(dot(normal, halfway), 20.0) * lit;
#endif
#ifdef EYE
    // The upper lid shades the eye, and the catchlight is a lamp by the camera, so that it is never lost.
    light.diffuse = (key_colour * 0.5 + ambient * 0.75) * mix(1.0, 0.3, smoothstep(0.0, 0.62, normal.y)) * mix(0.5, 1.0, smoothstep(0.1, 0.9, facing));
    light.gloss = vec3(1.1) * smoothstep(0.989, 0.995, dot(normal, normalize(eye * 2.2 + key))) + ambient * 0.02;
#endif
    return light;
}

@vertex
fn vertex(in: Vertex) -> Varying {
    let placing = get_world_from_local(in.instance);
    let world = placing * vec4(in.position, 1.0);
    var out: Varying;
    out.clip = view.clip_from_world * world;
    out.uv = in.uv;
#ifndef UNLIT
    let normal = normalize((placing * vec4(in.normal, 0.0)).xyz);
    out.colour = in.colour;
#ifdef LINED
    out.lines = in.expression.xy;
    out.colour *= vec4(1.0 + in.expression.z * vec3(0.02, -0.2, -0.17), 1.0);
#endif
    out.normal = normal;
    out.world = world.xyz;
#endif
    return out;
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    var texel = vec4(1.0);
#ifdef TEXTURED
    texel = textureSample(picture, picture_sampler, in.uv);
#endif
    // Textures are sampled as plain bytes, as in draft, and this curve stands in for sRGB's.
    var albedo = texel.rgb * texel.rgb * (0.74 + 0.26 * texel.rgb);
#ifdef UNLIT
    let from_centre = (in.clip.xy - view.viewport.xy) / view.viewport.zw - 0.5;
    return vec4(albedo * (1.0 - 0.85 * dot(from_centre, from_centre)), 1.0);
#else
    var alpha = 1.0;
#ifdef LINED
    let line = texel.a * 2.0 - 1.0;
    albedo *= 1.0 - (max(line, 0.0) * in.lines.x + max(-line, 0.0) * in.lines.y) * vec3(0.42, 0.52, 0.54);
#endif
#ifdef SEE_THROUGH
    alpha = texel.a * in.colour.a;
    if alpha < settings.cutoff {
        discard;
    }
#endif
    let normal = normalize(in.normal);
    let lit = mix(0.25, 1.0, fetch_directional_shadow(0u, vec4(in.world, 1.0), normal, (view.view_from_world * vec4(in.world, 1.0)).z));
    let light = shade(normal, in.world, lit);
    let colour = albedo * in.colour.rgb * light.diffuse + light.gloss * in.colour.g;
    // Highlights roll off, and do not clip.
    let over = max(colour - 0.6, vec3(0.0));
    return vec4(colour - over + over / (1.0 + 2.0 * over), alpha);
#endif
}
