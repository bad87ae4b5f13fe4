"""Plays a line of a batch on its character's model in Blender, and fails unless the jaw and a bone move.

    blender -b -P scripts/check_batch_in_blender.py -- DIR [--line ID] [--still OUT.png]
"""

import argparse
import json
import math
import sys
import traceback
from pathlib import Path
from typing import Any

import bpy
import numpy

EARLIER = "earlier "
JAW_SHAPE = "jawOpen"
LEAST_JAW_RANGE = 0.05
LEAST_TURN_DEGREES = 0.5
LEAST_SKIN_TRAVEL_METRES = 0.002
REST_TOLERANCE = 1e-4
STILL_PIXELS = 360
CAMERA_DISTANCE_METRES = 1.3


class Fault(Exception):
    """Something that is wrong with the batch."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise Fault(message)


def import_glb(path: Path) -> dict[str, Any]:
    """Returns the new objects by name."""
    require(path.is_file(), f"{path} is missing")
    # Blender would number the newcomers if their names were taken.
    earlier = list(bpy.data.objects)
    for thing in [*earlier, *bpy.data.meshes]:
        thing.name = EARLIER + thing.name
    bpy.ops.import_scene.gltf(filepath=str(path))
    return {thing.name: thing for thing in bpy.data.objects if thing not in earlier}


def armature_in(objects: dict[str, Any]) -> Any:
    armatures = [thing for thing in objects.values() if thing.type == "ARMATURE"]
    require(len(armatures) == 1, f"a file has {len(armatures)} armatures, and should have one")
    return armatures[0]


def shape_keys_in(objects: dict[str, Any]) -> dict[str, Any]:
    """By the mesh's name, since the importer moves an animated skin to an object of another name."""
    meshes = [thing.data for thing in objects.values() if thing.type == "MESH"]
    return {mesh.name.removeprefix(EARLIER): mesh.shape_keys for mesh in meshes if mesh.shape_keys}


def copy_action(source: Any, target: Any, name: str) -> None:
    require(source.animation_data and source.animation_data.action, f"the clip does not animate {name}")
    action = source.animation_data.action
    for curve in action.fcurves:
        try:
            target.path_resolve(curve.data_path)
        except ValueError:
            raise Fault(f"the model's {name} has no {curve.data_path}") from None
    target.animation_data_create().action = action


def put_clip_on_model(clip: dict[str, Any], model: dict[str, Any]) -> None:
    source = armature_in(clip)
    target = armature_in(model)
    copy_action(source, target, "armature")
    # Blender keeps a pose relative to the bone's rest, so the two must rest alike.
    for bone in source.data.bones:
        difference = bone.matrix_local - target.data.bones[bone.name].matrix_local
        largest = max(abs(value) for row in difference for value in row)
        require(largest < REST_TOLERANCE, f"{bone.name} rests differently in the clip and in the model")
    clip_keys = shape_keys_in(clip)
    for name, keys in shape_keys_in(model).items():
        require(name in clip_keys, f"the clip has no shapes for {name}")
        copy_action(clip_keys[name], keys, name)
    for thing in clip.values():
        bpy.data.objects.remove(thing)


def check_movement(model: dict[str, Any], frames: range) -> int:
    """Returns the frame in which the jaw is widest."""
    faces = {name: keys for name, keys in shape_keys_in(model).items() if JAW_SHAPE in keys.key_blocks}
    require(faces, f"the model has no shape {JAW_SHAPE}")
    face = max(faces, key=lambda name: len(faces[name].key_blocks))
    jaw = faces[face].key_blocks[JAW_SHAPE]
    bones = armature_in(model).pose.bones
    bpy.context.scene.frame_set(frames[0])
    first = {bone.name: bone.matrix_basis.to_quaternion() for bone in bones}
    turns = dict.fromkeys(first, 0.0)
    openings = {}
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        openings[frame] = jaw.value
        for bone in bones:
            cosine = min(1.0, abs(first[bone.name].dot(bone.matrix_basis.to_quaternion())))
            turns[bone.name] = max(turns[bone.name], math.degrees(2 * math.acos(cosine)))
    jaw_range = max(openings.values()) - min(openings.values())
    reach = max((moved.co - rest.co).length for moved, rest in zip(jaw.data, jaw.relative_key.data, strict=True))
    travel = jaw_range * reach
    liveliest = max(turns, key=lambda name: turns[name])
    print(f"{JAW_SHAPE} varies by {jaw_range:.2f}, which moves {face} by {travel * 1000:.1f} mm")
    print(f"of {len(bones)} bones, {liveliest} turns most: {turns[liveliest]:.1f} degrees")
    require(jaw_range >= LEAST_JAW_RANGE and travel >= LEAST_SKIN_TRAVEL_METRES, "the jaw does not move")
    require(turns[liveliest] >= LEAST_TURN_DEGREES, "no bone moves")
    return max(openings, key=lambda frame: openings[frame])


def render_still(frame: int, path: Path) -> None:
    scene = bpy.context.scene
    scene.frame_set(frame)
    # The origin is at the eyes, and the figure faces Blender's -Y.
    bpy.ops.object.camera_add(location=(0, -CAMERA_DISTANCE_METRES, -0.2), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.display.shading.color_type = "TEXTURE"
    scene.render.resolution_x = STILL_PIXELS
    scene.render.resolution_y = STILL_PIXELS
    scene.render.filepath = str(path.resolve())
    bpy.ops.render.render(write_still=True)


def check(folder: Path, line_id: str | None, still: Path | None) -> None:
    require((folder / "manifest.json").is_file(), f"{folder} has no manifest.json")
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    lines = [line for line in manifest["lines"] if line_id in (None, line["id"])]
    require(lines, f"the manifest has no line {line_id}")
    line = lines[0]
    # Blender 3.4's importer uses this alias, which NumPy 1.24 lacks. Debian 12 pairs the two.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # The importer turns seconds into frames at the scene's rate.
    fps = max(1, round(manifest["fps"]))
    bpy.context.scene.render.fps = fps
    model = import_glb(folder / line["model"])
    put_clip_on_model(import_glb(folder / line["glb"]), model)
    widest = check_movement(model, range(math.ceil(line["duration"] * fps)))
    if still:
        render_still(widest, still)
    print(f"{line['id']} plays on {line['model']} in Blender {bpy.app.version_string}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="check_batch_in_blender.py", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--line", help="a line's ID; the first by default")
    parser.add_argument("--still", type=Path, help="a PNG of the frame in which the jaw is widest")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
    try:
        check(arguments.folder, arguments.line, arguments.still)
    except Fault as fault:
        print(f"error: {fault}", file=sys.stderr)
        return 1
    except Exception:  # noqa: BLE001 (Blender exits with 0 after an exception that nothing catches)
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
