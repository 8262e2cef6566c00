(* The ML library is read in the order of its files' names, and only what a net uses is compiled.
   Here: operators, exceptions and options. The fixities are those of CPN Tools, where @ stamps a
   token and ^^ joins lists. Names that start with Pcpn' are not for nets to use.

   A top-level declaration starts in the first column, and the rest of it is indented, but for `in`
   and `end`. One that declares a single structure, value or prefix function is read only when its
   name is first used. So no top-level name may be declared twice.

   In the type of a primitive, 'integer, 'number and 'ordered stand for classes of overloading. *)

infix 9 @
infix 8 `
infix 7 * / div mod ** // % @+ @++
infix 6 + - ^ ++ -- +++
infixr 5 ::
infix 5 ^^
infix 4 = <> < <= > >=
infix 3 := o == <><> != << <<= <<== >> >>= >>==
infix 0 before += -= *= ::=

datatype 'a option = NONE | SOME of 'a
datatype order = LESS | EQUAL | GREATER

exception Bind and Match and Chr and Div and Domain and Overflow and Size and Span and Subscript
exception Empty and Option and Fail of string
exception CPN'Error of string

val op + : 'number * 'number -> 'number = _primitive "add"
val op - : 'number * 'number -> 'number = _primitive "subtract"
val op * : 'number * 'number -> 'number = _primitive "multiply"
val op / : real * real -> real = _primitive "divide"
val op div : 'integer * 'integer -> 'integer = _primitive "div"
val op mod : 'integer * 'integer -> 'integer = _primitive "mod"
val ~ : 'number -> 'number = _primitive "negate"
val abs : 'number -> 'number = _primitive "abs"

val op = : ''a * ''a -> bool = _primitive "equal"
val op <> : ''a * ''a -> bool = _primitive "unequal"
val op < : 'ordered * 'ordered -> bool = _primitive "less"
val op <= : 'ordered * 'ordered -> bool = _primitive "at_most"
val op > : 'ordered * 'ordered -> bool = _primitive "greater"
val op >= : 'ordered * 'ordered -> bool = _primitive "at_least"
val not : bool -> bool = _primitive "not"

val op := : 'a ref * 'a -> unit = _primitive "assign"
fun ! (ref value) = value
fun inc counter = counter := !counter + 1
fun dec counter = counter := !counter - 1
fun counter += amount = counter := !counter + (amount : int)
fun counter -= amount = counter := !counter - (amount : int)
fun counter *= factor = counter := !counter * (factor : int)
fun stack ::= item = stack := item :: !stack

fun (f o g) x = f (g x)
fun value before () = value
fun ignore _ = ()

val exnName : exn -> string = _primitive "exception_name"
fun exnMessage (Fail reason) = "Fail: " ^ reason
  | exnMessage Div = "divide by zero"
  | exnMessage Overflow = "overflow"
  | exnMessage Subscript = "subscript out of bounds"
  | exnMessage Size = "size"
  | exnMessage Domain = "domain error"
  | exnMessage Match = "nonexhaustive match failure"
  | exnMessage Bind = "nonexhaustive binding failure"
  | exnMessage other = exnName other

(* Raises an exception that has no argument, with a reason that is shown if nothing handles it. *)
val Pcpn'refuse : exn * string -> 'a = _primitive "raise_with_reason"

fun Pcpn'order sign = if sign < 0 then LESS else if sign > 0 then GREATER else EQUAL

structure Option = struct
  datatype option = datatype option
  exception Option = Option

  fun getOpt (SOME value, _) = value
    | getOpt (NONE, default) = default
  fun isSome (SOME _) = true
    | isSome NONE = false
  fun valOf (SOME value) = value
    | valOf NONE = raise Option
  fun filter test value = if test value then SOME value else NONE
  fun join option = getOpt (option, NONE)
  fun mapPartial f (SOME value) = f value
    | mapPartial _ NONE = NONE
  fun map f option = mapPartial (SOME o f) option
  fun app f option = ignore (map (f : 'a -> unit) option)
  fun compose (f, g) value = map f (g value)
  fun composePartial (f, g) value = mapPartial f (g value)
end

val getOpt = Option.getOpt
val isSome = Option.isSome
val valOf = Option.valOf

structure General = struct
  type unit = unit and exn = exn
  datatype order = datatype order
  exception Bind = Bind and Match = Match and Chr = Chr and Div = Div and Domain = Domain
  exception Fail = Fail and Overflow = Overflow and Size = Size and Span = Span
  exception Subscript = Subscript
  val exnName = exnName and exnMessage = exnMessage and ignore = ignore
  val ! = ! and op := = op := and op o = op o and op before = op before
end

(* These two are not standard. A net may declare stand-ins for CPN Tools, which pcpn skips. *)
val pcpnWarn = (* a closure, so that its call leaves a frame that tells the inscription *)
  let val warn : string -> unit = _primitive "warn_once" in warn end
val pcpnStop : string * string * string -> unit = _primitive "stop_run"

