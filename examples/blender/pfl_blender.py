"""A Blender add-on that runs `pfl apply` on the selection. See docs/blender.md."""
# Blender's modules have no types outside it. Properties are set in `__annotations__`, as they are no types either.
# mypy: allow-subclassing-any, disable-error-code="import"
import json
import shutil
import struct
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Iterable
from pathlib import Path

import bpy
import numpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import ID, Context, Event, Object, UILayout

bl_info = {
    "name": "PFL filters",
    "description": "Applies filters of the Procedural Filter Language to the selection",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > PFL",
    "category": "Object",
}

VIEW_EVENTS = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM"}
# Lights, cameras and the rest would come back from glTF changed, or not at all.
EXPORTED_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "EMPTY", "ARMATURE"}
IMPORTED_KINDS = ("objects", "collections", "meshes", "materials", "images", "node_groups", "actions", "armatures",
                  "cameras", "lights")


class Failure(Exception):
    """Its text is for the user."""


def with_descendants(selected: Iterable[Object]) -> list[Object]:
    """Hidden ones stay out. A skinned mesh brings its armature."""
    found = list(selected)
    seen = set(found)
    for one in found:
        for other in (*one.children, one.find_armature()):
            if other and other not in seen and other.visible_get():
                seen.add(other)
                found.append(other)
    return [one for one in found if one.type in EXPORTED_TYPES]


def select_only(context: Context, objects: Iterable[Object], active: Object) -> None:
    for one in context.selected_objects:
        one.select_set(False)
    for one in objects:
        one.select_set(True)
    context.view_layer.objects.active = active


def command_for(context: Context, source: Path, result: Path) -> list[str]:
    settings = context.scene.pfl_settings
    named = context.preferences.addons[__name__].preferences.program
    program = shutil.which(Path(bpy.path.abspath(named)).expanduser())
    if not program:
        raise Failure(f"cannot find the program `{named}`: set its path in the add-on's preferences")
    calls = [entry.text for entry in settings.calls if entry.is_on and entry.text.strip()]
    if not calls:
        raise Failure("add a filter first, such as age(years = 60)")
    uses = [bpy.path.abspath(entry.text) for entry in settings.uses if entry.text]
    # With `=`, text that starts with a dash is still a value.
    return [str(Path(program).absolute()), "apply", str(source), f"--output={result}", f"--seed={settings.seed}",
            "--prune", *(f"--filter={call}" for call in calls), *(f"--use={use}" for use in uses),
            f"--scale={context.scene.unit_settings.scale_length:.6g}"]


def prepare_for_import(path: Path) -> None:
    """Drops the extras that would overwrite the scene's properties, and links by index, which Blender cannot keep."""
    data = path.read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    try:
        document = json.loads(data[20:end])
    except ValueError:
        raise Failure("the program's result is not a .glb file") from None
    for scene in document.get("scenes", []):
        scene.pop("extras", None)
    for node in document.get("nodes", []):
        tags = node.get("extras", {}).get("pfl", {})
        for owner in (tags, *tags.get("parts", [])):
            for name, value in list(owner.get("attributes", {}).items()):
                if '"$node":' in json.dumps(value):
                    del owner["attributes"][name]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    lengths = struct.pack("<II", 20 + len(text) + len(data) - end, len(text))
    path.write_bytes(data[:8] + lengths + b"JSON" + text + data[end:])


def best_shading() -> str:
    """To read normals, the importer of Blender 3.4 needs `numpy.bool`, which the NumPy of Debian 12 lacks."""
    return "NORMALS" if bpy.app.version >= (3, 5, 0) or "bool" in vars(numpy) else "SMOOTH"


class Run:
    """One run of the program. Until it has succeeded, the Blender file is as it was."""

    def __init__(self, context: Context) -> None:
        self.selected, self.active = list(context.selected_objects), context.view_layer.objects.active
        self.originals = with_descendants(self.selected)
        if not self.originals:
            raise Failure("the selection has no mesh, curve, text or empty")
        self.scratch = tempfile.TemporaryDirectory(prefix="pfl-")
        self.source, self.result, self.log = (Path(self.scratch.name, name)
                                              for name in ("selection.glb", "result.glb", "log.txt"))
        self.start = time.monotonic()
        try:
            command = command_for(context, self.source, self.result)
            self.export(context)
            with self.log.open("wb") as log:
                self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                                cwd=bpy.path.abspath("//") or None)
        except BaseException:
            self.scratch.cleanup()
            raise

    def export(self, context: Context) -> None:
        try:
            select_only(context, self.originals, self.active)
            bpy.ops.export_scene.gltf(filepath=str(self.source), export_format="GLB", use_selection=True,
                                      use_active_scene=True, export_apply=True, export_extras=True)
        finally:
            select_only(context, self.selected, self.active)

    def finish(self, context: Context) -> str:
        """Waits for the program, brings its result in, and gives what it said."""
        status = self.process.wait()
        said = self.log.read_text(encoding="utf-8", errors="replace").rstrip()
        if status != 0 or not self.result.is_file():
            raise Failure(said or f"the program ended with status {status} and no result")
        before = all_data()
        try:
            self.bring_in(context)
        except BaseException:
            bpy.data.batch_remove(all_data() - before)
            select_only(context, self.selected, self.active)
            raise
        if context.scene.pfl_settings.hides_originals:
            for one in self.originals:
                one.hide_set(True)
                one.hide_render = True
        return said

    def bring_in(self, context: Context) -> None:
        old = set(bpy.data.objects)
        prepare_for_import(self.result)
        bpy.ops.import_scene.gltf(filepath=str(self.result), import_shading=best_shading())
        collection = bpy.data.collections.new("PFL")
        context.scene.collection.children.link(collection)
        for one in set(bpy.data.objects) - old:
            for home in {context.scene.collection, context.collection}.intersection(one.users_collection):
                home.objects.unlink(one)
                collection.objects.link(one)
        context.view_layer.update()
        select_only(context, collection.objects, next((one for one in collection.objects if not one.parent), None))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.scratch.cleanup()


def all_data() -> set[ID]:
    return {block for kind in IMPORTED_KINDS for block in getattr(bpy.data, kind)}


class PFL_OT_apply(bpy.types.Operator):
    """Apply the filters to a copy of the selected objects and their children"""
    bl_idname = "pfl.apply"
    bl_label = "Apply PFL Filters"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select objects in Object Mode")
        return context.mode == "OBJECT" and bool(context.selected_objects)

    def execute(self, context: Context) -> set[str]:
        return self.finish(context) if self.begin(context) else {"CANCELLED"}

    def invoke(self, context: Context, _event: Event) -> set[str]:
        if not self.begin(context):
            return {"CANCELLED"}
        self.timer = context.window_manager.event_timer_add(0.1, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if self.run.process.poll() is not None:
            self.stop_waiting(context)
            return self.finish(context)
        context.workspace.status_text_set(f"PFL has run for {time.monotonic() - self.run.start:.0f} s. Esc cancels.")
        # An edit could remove the objects that the run holds.
        return {"PASS_THROUGH" if event.type in VIEW_EVENTS else "RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        self.run.close()
        self.stop_waiting(context)

    def stop_waiting(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self.timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def begin(self, context: Context) -> bool:
        try:
            self.run = Run(context)
            return True
        except (Failure, OSError, RuntimeError) as error:
            self.tell(context, "ERROR", str(error))
            return False

    def finish(self, context: Context) -> set[str]:
        try:
            said = self.run.finish(context)
            self.tell(context, "WARNING" if "warning: " in said else "INFO", said)
            return {"FINISHED"}
        except (Failure, OSError, RuntimeError) as error:
            self.tell(context, "ERROR", str(error))
            return {"CANCELLED"}
        finally:
            self.run.close()

    def tell(self, context: Context, level: str, text: str) -> None:
        context.window_manager.pfl_messages = text
        if text:
            self.report({level}, text)
        if context.area:
            context.area.tag_redraw()


class PFL_OT_edit_list(bpy.types.Operator):
    """Add or remove a line"""
    bl_idname = "pfl.edit_list"
    bl_label = "Edit PFL List"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"which": StringProperty(), "removed": IntProperty(default=-1, options={"SKIP_SAVE"})}

    def execute(self, context: Context) -> set[str]:
        entries = getattr(context.scene.pfl_settings, self.which)
        if self.removed < 0:
            entries.add()
        else:
            entries.remove(self.removed)
        return {"FINISHED"}


class PFL_PT_filters(bpy.types.Panel):
    bl_label = "PFL Filters"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "PFL"

    def draw(self, context: Context) -> None:
        settings = context.scene.pfl_settings
        self.draw_list(context, "calls", "Add Filter")
        self.draw_list(context, "uses", "Use Script or Module")
        self.layout.prop(settings, "seed")
        self.layout.prop(settings, "hides_originals")
        self.layout.operator("pfl.apply", text="Apply to Selection", icon="PLAY")
        if context.window_manager.pfl_messages:
            draw_messages(self.layout.box().column(align=True), context)

    def draw_list(self, context: Context, which: str, adding: str) -> None:
        column = self.layout.column(align=True)
        for index, entry in enumerate(getattr(context.scene.pfl_settings, which)):
            row = column.row(align=True)
            if which == "calls":
                row.prop(entry, "is_on", text="")
            row.prop(entry, "text", text="")
            remover = row.operator("pfl.edit_list", text="", icon="X")
            remover.which, remover.removed = which, index
        column.operator("pfl.edit_list", text=adding, icon="ADD").which = which


def draw_messages(column: UILayout, context: Context) -> None:
    width = max(int(context.region.width / (7.5 * context.preferences.system.ui_scale)) - 6, 12)
    # Carets point at nothing in a proportional font.
    lines = [line for line in context.window_manager.pfl_messages.splitlines() if line.strip(" |^")]
    for line in lines[:20]:
        for piece in textwrap.wrap(line.strip(), width):
            column.label(text=piece, translate=False)


class PflCall(bpy.types.PropertyGroup):
    __annotations__ = {
        "text": StringProperty(name="Filter", description="A call without its target, such as age(years = 60)"),
        "is_on": BoolProperty(name="Enabled", default=True),
    }


class PflUse(bpy.types.PropertyGroup):
    __annotations__ = {
        "text": StringProperty(name="Script or Module", subtype="FILE_PATH",
                               description="A .pfl or .pflm file, or a module such as std.adjectives"),
    }


class PflSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "calls": CollectionProperty(type=PflCall),
        "uses": CollectionProperty(type=PflUse),
        "seed": IntProperty(name="Seed", description="Chooses the random draws"),
        "hides_originals": BoolProperty(name="Hide Originals", default=True,
                                        description="In the viewport and in renders. They are never changed"),
    }


class PflPreferences(bpy.types.AddonPreferences):
    bl_idname = __name__
    __annotations__ = {
        "program": StringProperty(name="Program", subtype="FILE_PATH", default="pfl",
                                  description="The path of pfl, or its name if it is on the PATH"),
    }

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "program")


CLASSES = (PflCall, PflUse, PflSettings, PflPreferences, PFL_OT_apply, PFL_OT_edit_list, PFL_PT_filters)


def register() -> None:
    for one in CLASSES:
        bpy.utils.register_class(one)
    bpy.types.Scene.pfl_settings = PointerProperty(type=PflSettings)
    bpy.types.WindowManager.pfl_messages = StringProperty()


def unregister() -> None:
    del bpy.types.WindowManager.pfl_messages
    del bpy.types.Scene.pfl_settings
    for one in reversed(CLASSES):
        bpy.utils.unregister_class(one)
