(* The distributions of CPN Tools, with its order and meaning of arguments. *)

exception Bernoulli and Beta and Binomial and Chisq and Discrete and Erlang and Exponential
exception Gamma and Normal and Poisson and Rayleigh and Student and Uniform and Weibull

structure Pcpn'Random = struct
  val refuse = Pcpn'refuse
  val integer : int * int -> int = _primitive "draw_discrete"
  val fraction : unit -> real = _primitive "draw_fraction"
  val gaussian : real -> real = _primitive "draw_gaussian"
  val withMean : real -> real = _primitive "draw_exponential"
  val shapeAndScale : real * real -> real = _primitive "draw_gamma"
  val twoShapes : real * real -> real = _primitive "draw_beta"
  val t : real -> real = _primitive "draw_student"
  val scaleAndShape : real * real -> real = _primitive "draw_weibull"
  val withSigma : real -> real = _primitive "draw_rayleigh"
  val count : real -> int = _primitive "draw_poisson"
  val successes : int * real -> int = _primitive "draw_binomial"

  fun positive x = x > 0.0 andalso x < 1.0 / 0.0
  fun chance p = p >= 0.0 andalso p <= 1.0

  fun discrete (low, high) =
    if low <= high then integer (low, high)
    else refuse (Discrete, "the lower end is above the upper")

  fun uniform (low, high) =
    if low <= high then low + (high - low) * fraction ()
    else refuse (Uniform, "the lower end is above the upper")

  fun normal (mean, variance) =
    if variance >= 0.0 then mean + gaussian (Math.sqrt variance)
    else refuse (Normal, "the variance is negative")

  fun exponential rate =
    if rate > 0.0 then withMean (1.0 / rate)
    else refuse (Exponential, "the rate must be positive")

  fun erlang (n, rate) =
    if n >= 1 andalso rate > 0.0 then shapeAndScale (real n, 1.0 / rate)
    else refuse (Erlang, "the count and the rate must be positive")

  fun gamma (rate, shape) =
    if positive rate andalso positive shape then shapeAndScale (shape, 1.0 / rate)
    else refuse (Gamma, "the rate and the shape must be positive")

  fun chisq n =
    if n >= 1 then shapeAndScale (real n / 2.0, 2.0)
    else refuse (Chisq, "the degrees of freedom must be positive")

  (* A true t variate. CPN Tools divides it by the square root of n, in error. *)
  fun student n =
    if n >= 1 then t (real n) else refuse (Student, "the degrees of freedom must be positive")

  fun beta (a, b) =
    if positive a andalso positive b then twoShapes (a, b)
    else refuse (Beta, "the shapes must be positive")

  (* A beta with the mean (low + 4 likeliest + high) / 6, and a sixth of its span as deviation. *)
  fun beta_pert (low, high, likeliest) =
    if low < likeliest andalso likeliest < high then
      let val mean = (1.0 + 4.0 * (likeliest - low) / (high - low)) / 6.0
          val weight = 36.0 * mean * (1.0 - mean) - 1.0
      in low + (high - low) * beta (mean * weight, (1.0 - mean) * weight) end
    else refuse (Beta, "the most likely value must lie between the lower end and the upper")

  fun weibull (scale, shape) =
    if positive scale andalso positive shape then scaleAndShape (scale, shape)
    else refuse (Weibull, "the scale and the shape must be positive")

  fun rayleigh sigma =
    if sigma >= 0.0 then withSigma sigma else refuse (Rayleigh, "sigma is negative")

  fun poisson mean =
    if mean > 0.0 then count mean else refuse (Poisson, "the mean must be positive")

  fun bernoulli p =
    if chance p then (if fraction () < p then 1 else 0)
    else refuse (Bernoulli, "the chance must lie between 0 and 1")

  fun binomial (n, p) =
    if n >= 1 andalso chance p then successes (n, p)
    else refuse (Binomial, "the count must be positive, and the chance between 0 and 1")
end

val discrete = Pcpn'Random.discrete
val uniform = Pcpn'Random.uniform
val normal = Pcpn'Random.normal
val exponential = Pcpn'Random.exponential
val erlang = Pcpn'Random.erlang
val gamma = Pcpn'Random.gamma
val chisq = Pcpn'Random.chisq
val student = Pcpn'Random.student
val beta = Pcpn'Random.beta
val beta_pert = Pcpn'Random.beta_pert
val weibull = Pcpn'Random.weibull
val rayleigh = Pcpn'Random.rayleigh
val poisson = Pcpn'Random.poisson
val bernoulli = Pcpn'Random.bernoulli
val binomial = Pcpn'Random.binomial

structure CPN'Random = struct
  fun int bound = discrete (0, bound - 1)
  fun real bound = uniform (0.0, bound)
end

(* SML/NJ's generators. Each draws from the run's own, whatever its seeds: a generator with a state
   would start afresh in each replication, and so make them all alike. *)
structure Random = struct
  datatype rand = Generator
  fun rand (_ : int, _ : int) = Generator
  fun toString Generator = "rndd"
  fun fromString (_ : string) = Generator
  fun randInt Generator = discrete (~1073741824, 1073741823)
  fun randNat Generator = discrete (0, 1073741823)
  fun randReal Generator = Pcpn'Random.fraction ()
  fun randRange (low, high) =
    if low <= high then fn Generator => discrete (low, high)
    else raise Fail "Random.randRange: hi < lo"
end

