"""The forms of the language and its library, by their effects.

Those that do not have the effect `FAILS` are guarded, so that most programs run to their end. Whatever can double the
size of a string or a list goes through `short` or `few`, so that a loop cannot make it huge.
"""
from .forms import parse_forms
from .scope import Effect

# A program gets only those that it names.
HELPERS = {
    "short": "fn short(text: string) -> string { return if len(text) > 24 { text.slice(0, 24) } else { text }; }",
    "few": "fn few<T>(items: [T]) -> [T] { return if len(items) > 6 { items.slice(0, 6) } else { items }; }",
    "some": "fn some<T>(value: T) -> T? { return value; }",
    "only_if": "fn only_if<T>(value: T, keep: bool) -> T? { if keep { return value; } return none; }",
    "within": """fn within(x: float, low: float, high: float) -> float {
  return low + (high - low) * (floor32(x * 37.7) % 64) / 64;
}""",
    "digest": """fn digest(x: float) -> int {
  return hash32(floor32(x) + int(1 / x < 0) + 2 * int(x != x), floor32(fract(x) * 1e15));
}""",
    "show": "fn show<T>(_scope: Scope, value: T) { print(value); }",
    "bounded": "fn bounded(n: int in -5..=5, x: float = n in 0..=9) -> float { return n * x; }",
    "descend": "fn descend(n: int) -> int { return if n == 0 { 0 } else { 1 + descend(n - 1) }; }",
}

ARITHMETIC = parse_forms(Effect.NONE, """
int :: ((`int` % 1000003) «+ - *» (`int` % -4099)) ;; (shift_right(`int`, 2) «+ -» shift_right(`int`, 2))
int :: «bit_and bit_or bit_xor add32 multiply32 hash32 min max»(`int`, `int`)
int :: «shift_left shift_right»(`int`, `int`) ;; «shift_left shift_right»(`int`, `int` % 70 - 3)
int :: (`int` % «1 2 7 16 -1 -3 -8 4294967296») ;; div(`int`, «1 2 7 16 -3 -8 4294967296»)
int :: (if `b=int` != 0 { `int` % `b=int` } else { `int` })
int :: (if `b=int` > 0 or `b=int` < -1 { div(`int`, `b=int`) } else { `int` })
int :: (if `a=int` >= -9223372036854775807 { «- abs»(`a=int`) } else { `int` })
int :: (if `a=int` < 9223372036854775807 { `a=int` + 1 } else { `a=int` - 1 })
int :: (if abs(`a=int` * 1.0 * `b=int`) < 9.2e18 { `a=int` * `b=int` } else { `int` })
int :: (if abs(`x=float`) < 9.223372036854775e18 { «floor ceil round int»(`x=float`) } else { `int` })
int :: floor32(`float`) ;; floor32(`float` * 100.0) ;; sign(`float`) ;; int(`bool`) ;; clamp(`int`, -9, 99)
float :: (`float` «+ - * / + - * / % ^» `float`) ;; (`int` «+ - * /» `float`) ;; (`int` / `int`) ;; (-`float`)
float :: (`float` ^ «2 3 0.5 -1») ;; (`float` «+ - * /» «0 1 -1 2») ;; (`float` * `float` + `float`) ;; float(`int`)
float :: «abs sqrt fract exp log sin cos tan asin acos atan degrees radians»(`float`)
float :: «min max min max div atan2 log»(`float`, `float`) ;; «clamp mix smoothstep fma»(`float`, `float`, `float`)
float :: «dot distance»(`V`, `V`) ;; length(`V`) ;; `V`.«x y» ;; cross(`vec2`, `vec2`)
float :: luminance(`color`) ;; `color`.«r a» ;; angle_between(`vec3`, `vec3`) ;; determinant(`mat4`)
bool :: (`int` «< <= > >= == !=» `int`) ;; (`float` «< <= > >= == !=» `float`) ;; (`int` «< == >=» `float`)
bool :: (`bool` «and or and or ==» `bool`) ;; (not `bool`) ;; (`int` % 3 == 0) ;; (fract(`float`) < 0.5)
bool :: is_finite(`float`) ;; (`T` «== !=» `T`) ;; (`T?` «== !=» none) ;; (`T?` == `T?`) ;; (`Kind` < `Kind`)
V :: (`V` «+ - * /» `V`) ;; (`V` «+ * /» `float`) ;; (`float` «- *» `V`) ;; (-`V`)
V :: «abs floor ceil round normalize»(`V`) ;; «min max»(`V`, `V`) ;; mix(`V`, `V`, `float`) ;; clamp(`V`, `V`, `V`)
vec2 :: vec2(`float`, `float`) ;; vec2(`float`) ;; `V`.«yx xx» ;; `vec3`.xz
vec3 :: vec3(`float`, `float`, `float`) ;; vec3(`vec2`, `float`) ;; `vec4`.wzx ;; «cross reflect»(`vec3`, `vec3`)
vec3 :: to_hsv(`color`) ;; (`mat4` * `vec3`)
vec4 :: vec4(`vec3`, `float`) ;; «vec4 to_srgb»(`color`) ;; `vec2`.xyyx ;; `mat4`.«x w»
color :: «color srgb hsv»(`float`, `float`, `float`) ;; color(`vec4`) ;; mix(`color`, `color`, `float`)
color :: (`color` «+ - *» `color`) ;; (`color` «* /» `float`)
mat4 :: «translation rotation scaling»(`vec3`) ;; transpose(`mat4`) ;; (`mat4` * `mat4`)
T? :: some(`T`) ;; only_if(`T`, `bool`) ;; only_if(`T`, `bool`)
T :: (`T?` ?? `T`) ;; (if `bool` { `T` } else { `T` }) ;; (if `bool` { `T` } else if `bool` { `T` } else { `T` })
T :: (match `int` { 0 => `T`, 1 | -1 => `T`, 2..=9 => `T`, _ => `T` })
T :: (match `Kind` { Kind.Ash => `T`, Kind.Elm | Kind.Oak => `T` })
T :: (match `float` { 0.0 => `T`, 0.25..2.0 => `T`, _ => `T` }) ;; (match `bool` { true => `T`, false => `T` })
""")

READING = parse_forms(Effect.NONE, """
int :: len(`[T]`) ;; len(`string`) ;; len(`[K: T]`) ;; count(`[T]`, `fn(T) -> bool`)
float :: sum(`[float]`)
bool :: (`string` «< >= ==» `string`) ;; «starts_with ends_with contains matches»(`string`, `string`)
bool :: contains(`[T]`, `T`) ;; contains(`[K: T]`, `K`) ;; «any all»(`[T]`, `fn(T) -> bool`)
int? :: index_of(`[T]`, `T`) ;; index_of(`string`, `string`) ;; parse_int(`string`)
float? :: parse_float(`string`)
T? :: «first last»(`[T]`) ;; get(`[K: T]`, `K`) ;; find(`[T]`, `fn(T) -> bool`)
T? :: «min_by max_by»(`[T]`, `fn(T) -> float`)
T :: (if len(`a=[T]`) > 0 { `a=[T]`[`int` % len(`a=[T]`)] } else { `T` })
T :: (if `i=int` >= 0 and `i=int` < len(`a=[T]`) { `a=[T]`[`i=int`] } else { `T` })
T :: (match `string` { "" => `T`, "a" | "Zoë" => `T`, _ => `T` })
""")

ALLOCATING = parse_forms(Effect.ALLOCATES, """
string :: short(`string` + `string`) ;; short(string(`T`)) ;; short("{`T`}/{`U`}") ;; hex(`color`)
string :: short("{`float`:«.2f +.3e g .0% >9 08.1f»}") ;; short("{`int`:«d x b +05d *^7»}") ;; short("{`V`:.1f}")
string :: «upper lower trim»(`string`) ;; short(join(`[T]`, `string`)) ;; short(replace(`string`, "a", `string`))
string :: short(repeat(`string`, `int` % 3))
string :: (if len(`s=string`) > 0 { `s=string`[`int` % len(`s=string`)] } else { `string` })
[string] :: few(chars(`string`)) ;; few(split(`string`, "a"))
[int] :: (`int` % 3«.. ..=»`int` % 6) ;; sorted_order(`[float]`)
[float] :: sorted(`[float]`)
[string] :: sorted(`[string]`)
[K] :: keys(`[K: T]`) ;; unique(`[K]`)
[T] :: [`T`] ;; [`T`, `T`, `T`] ;; few(`[T]` + `[T]`) ;; filled(`int` % 4, `T`) ;; reversed(`[T]`) ;; values(`[K: T]`)
[T] :: `[U]`.map(`fn(U) -> T`) ;; `[T]`.filter(`fn(T) -> bool`) ;; few(flattened(`[[T]]`))
[T] :: sorted_by(`[T]`, `fn(T) -> «int float string vec2»`)
[K: T] :: [`K`: `T`]
bool :: remove(`&[K: T]`, `K`)
T :: fold(`[U]`, `T`, `fn(T, U) -> T`) ;; (`fn() -> T`)() ;; (`fn(U) -> T`)(`U`)
T :: (if len(`a=&[T]`) > 0 { `a=&[T]`.pop() } else { `T` })
""")

DRAWING = parse_forms(Effect.DRAWS, """
int :: rand_int(-5, 90)
float :: rand() ;; rand(-2, 7) ;; rand_normal()
bool :: chance(0.5)
vec2 :: rand_in_disc()
vec3 :: rand_direction()
""") + parse_forms(Effect.DRAWS | Effect.ALLOCATES, """
T :: pick([`T`, `T`])
[T] :: shuffled(`[T]`)
""")

FAILING = parse_forms(Effect.FAILS, """
int :: (`int` «+ - * %» `int`) ;; div(`int`, `int`) ;; «- abs»(`int`) ;; «floor ceil round int»(`float`)
int :: sum(`[int]`) ;; descend(`int` % 20000)
float :: bounded(`int`) ;; bounded(`int` % 5, x = `float`)
string :: `string`[`int`] ;; slice(`string`, `int`)
mat4 :: inverse(`mat4`)
T :: `[T]`[`int`] ;; `[K: T]`[`K`] ;; (`T?` ?? fail("nothing there"))
nothing :: `&int` «+= -= *= %=» `int`; ;; assert(`bool`); ;; if `bool` { fail("gave up"); }
""") + parse_forms(Effect.FAILS | Effect.ALLOCATES, """
[T] :: slice(`[T]`, `int` % 3, `int` % 5)
T :: pop(`&[T]`) ;; remove_at(`&[T]`, `int`)
nothing :: `&[T]`[`int`] = `T`; ;; assert(`bool`, `string`); ;; `&[K: float]`[`K`] += 1;
""")

CHANGING = parse_forms(Effect.NONE, """
nothing :: `&T` = `~T`; ;; `&T` = `~T`; ;; `&T` = `T`; ;; `&T?` = `~T?`; ;; `&int` = `int`;
nothing :: `&float` «+= -= *= /= %=» `~float`; ;; `&V` «+= *=» `V`; ;; `&V` /= `float`; ;; `&int` %= 1009;
nothing :: `a=&int` = hash32(`a=&int`, `int`);
""") + parse_forms(Effect.ALLOCATES, """
nothing :: `&[T]`.push(`T`); ;; push(`&[T]`, `T`); ;; `&[T]` += few(`[T]`); ;; `&string` += short(`string`);
nothing :: `&[T]`.insert(0, `T`); ;; `&[T]`.sort_by(`fn(T) -> float`); ;; `&[K: T]`[`K`] = `~T`;
nothing :: if len(`a=&[T]`) > 0 { `a=&[T]`[`int` % len(`a=&[T]`)] = `~T`; }
nothing :: if len(`a=&[[T]]`) > 0 { `a=&[[T]]`[0].push(`T`); }
nothing :: if contains(`a=&[K: [T]]`, `k=K`) { `a=&[K: [T]]`[`k=K`].push(`T`); }
""")

FORMS = ARITHMETIC + READING + ALLOCATING + DRAWING + FAILING + CHANGING
