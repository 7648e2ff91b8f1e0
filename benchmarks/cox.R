# Time a loop over coxph.fit, R's fastest way to screen features. Called by cox.py.
# Reads a table of time, event and features; prints the seconds taken, then each feature's coef and se.
library(survival)
data <- as.matrix(read.delim(commandArgs(TRUE)[1]))
outcome <- Surv(data[, 1], data[, 2])
one <- function(column, control) {
  fit <- coxph.fit(data[, column, drop = FALSE], outcome, NULL, NULL, NULL, control, NULL, "efron", NULL,
                   resid = FALSE)
  c(fit$coefficients, sqrt(fit$var))
}
screen <- function(control = coxph.control()) vapply(3:ncol(data), one, numeric(2), control)
# The default tolerance is timed. It stops a step short for coefficients near zero, so a tighter one is compared.
found <- screen(coxph.control(eps = 1e-14, toler.chol = 1e-15))
cat(min(replicate(3, system.time(screen())[["elapsed"]])), sprintf("%.17g", found), "\n")
