"""The types of the case file's values, and the schemas of the kinds that describe themselves."""

from typing import Any

Schema = dict[str, Any]


def form(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def list_of(name: str, count: int | None = None) -> Schema:
    sizes = {"minItems": count, "maxItems": count} if count else {}
    return {"type": "array", "items": form(name), **sizes}


def map_of(**forms: str) -> Schema:
    keys = {key: form(name) for key, name in forms.items()}
    return {
        "type": "object",
        "properties": keys,
        "required": list(keys),
        "additionalProperties": False,
    }


FLAG_WORDS = [
    spell(word)
    for word in ["true", "false", "yes", "no", "on", "off"]
    for spell in (str.lower, str.title, str.upper)
]

FORMS: dict[str, Schema] = {
    # Any number may be a formula, but of single words only these are one.
    "number": {
        "type": ["number", "string"],
        "not": {"type": "string", "pattern": "^(?!(pi|e)$)[A-Za-z_]*$"},
    },
    "number_or_auto": {"anyOf": [form("number"), {"enum": ["auto"]}]},
    "positive": {"allOf": [form("number")], "exclusiveMinimum": 0},
    "flag": {"enum": [True, False, *FLAG_WORDS]},
    "name": {"type": ["string", "number"]},
    "names": list_of("name"),
    "point": list_of("number", 3),
    "points": list_of("point"),
    "numbers": {"anyOf": [form("number"), form("point")]},
    "property": {"type": ["number", "string", "object"]},
    "properties": {"anyOf": [form("property"), list_of("property", 3)]},
    "parameters": {"type": ["object", "null"], "additionalProperties": form("number")},
    "box": map_of(min="point", max="point"),
    "sphere": map_of(centre="point", radius="number"),
    "cylinder": map_of(**{"from": "point"}, to="point", radius="number"),
    "selections": list_of("selection"),
}

# The keys that no kind describes, by their forms. A default of true or false marks a flag.
PLAIN_KEYS = {
    "number": """format mesh.refine mesh.scale initial.from_time
        boundaries.<name>.intensity boundaries.<name>.length_scale boundaries.<name>.viscosity_ratio
        solver.time.start solver.time.end solver.time.step solver.time.max_courant
        solver.time.max_step solver.correctors solver.outer_correctors solver.iterations
        solver.first_iteration solver.porosity_sweeps solver.turbulence_step
        solver.converged.error solver.converged.plateau solver.pressure_reference.cell
        solver.pressure_reference.value turbulence.max_viscosity_ratio
        scalars.<name>.turbulent_prandtl scalars.<name>.wall_prandtl scalars.<name>.rho_cp
        buoyancy.reference_density linear.<field>.tolerance linear.<field>.relative
        linear.<field>.max_iterations linear.<field>.order
        linear.<field>.drop_tolerance output.every output.every_steps output.means_from""",
    "point": """mesh.box.min mesh.box.max mesh.box.cells buoyancy.gravity buoyancy.origin
        solver.pressure_reference.point""",
    "property": "fluid.nu scalars.<name>.diffusivity scalars.<name>.capacity buoyancy.density",
    "number_or_auto": "linear.<field>.projection",
    "name": "mesh.file initial.from boundaries.<name>.partner",
}

# The conditions that have readers of their own, as they take several keys.
OTHER_CONDITIONS: dict[str, list[str]] = {
    "U": ["rotatingWallVelocity", "turbulentInlet", "mapped"],
    "p": [],
    "scalars": ["flux", "convective", "mapped"],
}


def keyed(keys: list[Schema]) -> Schema:
    def described(key: Schema) -> Schema:
        value = {"enum": key["choices"]} if "choices" in key else {"allOf": [form(key["form"])]}
        return value | {"description": f"{key['meaning']}. Default: {key['default']}".lstrip(". ")}

    return {
        "properties": {key["name"]: described(key) for key in keys},
        "required": [key["name"] for key in keys if key["default"] == "required"],
        "additionalProperties": False,
    }


def spellings(kind: Schema) -> list[str]:
    return [name for name in (kind["name"], kind["alias"]) if name]


def when(key: str, names: list[str], then: Schema) -> Schema:
    return {"if": {"properties": {key: {"enum": names}}, "required": [key]}, "then": then}


def one_of_kinds(kinds: list[Schema], shared_keys: list[Schema]) -> Schema:
    """A map whose `type` names its kind, and so its other keys."""

    def own(kind: Schema) -> Schema:
        schema = keyed(kind["keys"] + shared_keys)
        schema["properties"]["type"] = {"description": kind["meaning"]}
        return when("type", spellings(kind), schema)

    names = [name for kind in kinds for name in spellings(kind)]
    return {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": names}},
        "allOf": [own(kind) for kind in kinds],
    }


def condition(kinds: Schema, field: str, more_names: list[str]) -> Schema:
    """A value, a name, or a map with a `type`."""
    own = [kind for kind in kinds["conditions"] if field in kind["fields"]]
    names = [kind["name"] for kind in own] + OTHER_CONDITIONS[field] + more_names

    def keys_of(kind: Schema) -> Schema:
        # An inletOutlet without its value lets U enter at rest.
        needed = kind["key"] and (field, kind["name"]) != ("U", "inletOutlet")
        keys = {
            "propertyNames": {"enum": ["type", kind["key"]]},
            "required": [kind["key"]] if needed else [],
        }
        return when("type", [kind["name"]], keys)

    as_map = {
        "type": "object",
        "properties": {"type": {"enum": names}},
        "allOf": [keys_of(kind) for kind in own],
    }
    # As for the reader, a word of four letters or more is no formula.
    scalar = {"type": ["number", "string"], "not": {"type": "string", "pattern": "^[A-Za-z]{4,}$"}}
    return {"anyOf": [form("point") if field == "U" else scalar, {"enum": names}, as_map]}
