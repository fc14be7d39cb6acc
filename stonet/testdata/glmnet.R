# Prints glmnet's coefficients for standardized data, penalty by penalty.
# Arguments: a headerless CSV file with the response last, the family, and the rising penalties.
args <- commandArgs(trailingOnly = TRUE)
rows <- as.matrix(read.csv(args[1], header = FALSE))
standardize <- function(v) (v - mean(v)) / sqrt(mean((v - mean(v))^2))
x <- apply(rows[, -ncol(rows)], 2, standardize)
y <- rows[, ncol(rows)]
if (args[2] == "gaussian") y <- standardize(y)
lambda <- as.numeric(args[-(1:2)])
glmnet::glmnet.control(fdev = 0, devmax = 1)
tight <- list(thresh = 1e-24, maxit = 1e8)
fit <- glmnet::glmnet(x, y, family = args[2], lambda = rev(lambda), standardize = FALSE, control = tight)
cat(sprintf("%.12g", as.matrix(fit$beta)[, rev(seq_along(lambda))]), "\n")
