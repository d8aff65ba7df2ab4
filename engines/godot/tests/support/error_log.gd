@tool
class_name ErrorLog
extends Logger
## Keeps the engine's errors, so that one which no test expects fails that test.

var errors: Array[String] = []
var warnings: Array[String] = []


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_WARNING:
		warnings.append(code + rationale)
	else:
		errors.append(code + rationale)
