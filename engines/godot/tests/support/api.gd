class_name Api
## The add-on's classes as the engine reports them, with a line for each thing that a script can use.

## Godot must know these, and a script has no use for them.
const INTERNAL: Array[String] = ["NavbakeEditorPlugin", "NavbakeMapLoader"]
const VALUE_HINTS: Array[PropertyHint] = [PROPERTY_HINT_ENUM, PROPERTY_HINT_FLAGS]


static func lines() -> PackedStringArray:
	var all := PackedStringArray()
	for type in ClassDB.get_class_list():
		if type.begins_with("Navbake") and type not in INTERNAL:
			all.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
			for member in constants(type) + properties(type) + signals(type) + methods(type):
				all.append("%s %s" % [type, member])
	all.sort()
	return all


static func constants(type: String) -> PackedStringArray:
	var found := PackedStringArray()
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		found.append("const %s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)])
	return found


static func properties(type: String) -> PackedStringArray:
	var found := PackedStringArray()
	var fresh: Object = ClassDB.instantiate(type)
	for property in ClassDB.class_get_property_list(type, true):
		if property.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_CATEGORY):
			continue
		var keyword := "stored var" if property.usage & PROPERTY_USAGE_STORAGE else "var"
		var value := var_to_str(fresh.get(property.name))
		found.append("%s %s: %s = %s" % [keyword, property.name, type_of(property), value])
		# A scene stores these as numbers.
		if property.hint in VALUE_HINTS:
			for choice: String in property.hint_string.split(","):
				found.append("choice %s %s" % [property.name, choice])
	if fresh is Node:
		fresh.free()
	return found


static func signals(type: String) -> PackedStringArray:
	var found := PackedStringArray()
	for event in ClassDB.class_get_signal_list(type, true):
		found.append("signal " + call_of(event))
	return found


static func methods(type: String) -> PackedStringArray:
	var found := PackedStringArray()
	for method in ClassDB.class_get_method_list(type, true):
		if not method.name.begins_with("_"):
			found.append("func %s -> %s" % [call_of(method), type_of(method["return"])])
	return found


static func call_of(method: Dictionary) -> String:
	var arguments := PackedStringArray()
	for argument: Dictionary in method.args:
		arguments.append("%s: %s" % [argument.name, type_of(argument)])
	var defaults: Array = method.default_args
	for index in defaults.size():
		arguments[index - defaults.size()] += " = " + var_to_str(defaults[index])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func type_of(value: Dictionary) -> String:
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return value.class_name if value.type == TYPE_OBJECT else type_string(value.type)
