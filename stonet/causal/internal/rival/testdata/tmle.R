# Prints the estimate and standard error of R's tmle, given the nuisance fits.
# Arguments: a headerless CSV file of y, A, Q(x, 0), Q(x, 1) and g(x), the family, and the bound on g.
args <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(args[1], header = FALSE, col.names = c("y", "a", "q0", "q1", "g"))
bound <- as.numeric(args[3])
fit <- tmle::tmle(
  Y = rows$y, A = rows$a, W = rows["g"], Q = as.matrix(rows[c("q0", "q1")]), g1W = rows$g,
  family = args[2], gbound = c(bound, 1 - bound), prescreenW.g = FALSE, evalATT = FALSE
)
cat(sprintf("%.12g", c(fit$estimates$ATE$psi, sqrt(fit$estimates$ATE$var.psi))), "\n")
