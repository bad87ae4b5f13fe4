// One shader for everything on the stage. The constants in capitals are added to it from stage/lighting.rs.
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
    let behind = normalize(vec3(0.0, RIM_HEIGHT, 0.0) - (key - eye * dot(key, eye)) * RIM_SIDE - eye * RIM_DEPTH);
    let rim = max(dot(normal, behind), 0.0) * squared(1.0 - abs(facing)) * (ambient * RIM_TINT + RIM_WHITE);
    let mirrored = dot(normal, halfway);
    var wrap = WRAP;
#ifdef SKIN
    wrap = SKIN_WRAP;
#endif
    let direct = clamp((towards + wrap) / (1.0 + wrap), vec3(0.0), vec3(1.0));
    let falloff = mix(sqrt(direct), direct, KEY_FALLOFF);
    let openness = AMBIENT_ALL_ROUND + AMBIENT_FROM_ABOVE * normal.y + AMBIENT_FROM_CAMERA * facing;
    var light: Light;
    light.diffuse = key_colour * direct * falloff * lit + ambient * openness + rim * RIM_DIFFUSE;
    light.gloss = rim * RIM_GLOSS;
#ifdef SKIN
    let sheen = SKIN_SHEEN * highlight(mirrored, SKIN_SHEEN_TIGHTNESS);
    let shine = SKIN_SHINE * highlight(mirrored, SKIN_SHINE_TIGHTNESS);
    light.gloss = rim * SKIN_RIM_GLOSS + key_colour * lit * (sheen + shine);
#endif
#ifdef HAIR
    let from_ring = abs(normal.y - halfway.y - HAIR_RING_LIFT);
    let ring = squared(max(1.0 - from_ring * HAIR_RING_NARROWNESS, 0.0)) * max(towards, 0.0);
    let outside = mix(HAIR_INSIDE_SHARE, 1.0, smoothstep(HAIR_INSIDE_COSINE, 0.0, facing));
    light.diffuse = (light.diffuse + key_colour * ring * HAIR_RING_DIFFUSE * lit) * outside;
    light.gloss += key_colour * ring * HAIR_RING_GLOSS * lit;
#endif
#ifdef WET
    light.gloss = key_colour * WET_SHINE * highlight(mirrored, WET_SHINE_TIGHTNESS) * lit;
#endif
#ifdef EYE
    let under_lid = mix(1.0, EYE_LID_SHARE, smoothstep(0.0, EYE_LID_SINE, normal.y));
    let middle = smoothstep(EYE_CORNER_COSINE, EYE_MIDDLE_COSINE, facing);
    let catchlight = normalize(eye * CATCHLIGHT_TOWARDS_CAMERA + key);
    let caught = smoothstep(CATCHLIGHT_EDGE_COSINE, CATCHLIGHT_CORE_COSINE, dot(normal, catchlight));
    let lamps = key_colour * EYE_KEY_SHARE + ambient * EYE_AMBIENT_SHARE;
    light.diffuse = lamps * under_lid * mix(EYE_CORNER_SHARE, 1.0, middle);
    light.gloss = ambient * EYE_AMBIENT_GLOSS + CATCHLIGHT * caught;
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
    out.colour *= vec4(1.0 + in.expression.z * FLUSH_TINT, 1.0);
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
    var albedo = texel.rgb * texel.rgb * (TEXEL_SQUARE_SHARE + TEXEL_CUBE_SHARE * texel.rgb);
#ifdef UNLIT
    let from_centre = (in.clip.xy - view.viewport.xy) / view.viewport.zw - 0.5;
    // A small share of an sRGB value is twice that share of the light.
    return vec4(albedo * (1.0 - 2.0 * VIGNETTE * dot(from_centre, from_centre)), 1.0);
#else
    var alpha = 1.0;
#ifdef LINED
    let line = texel.a * 2.0 - 1.0;
    albedo *= 1.0 - (max(line, 0.0) * in.lines.x + max(-line, 0.0) * in.lines.y) * LINE_SHADE;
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
    let over = max(colour - ROLL_OFF_FROM, vec3(0.0));
    return vec4(colour - over + over / (1.0 + ROLL_OFF_STRENGTH * over), alpha);
#endif
}
