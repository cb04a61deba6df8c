# The three-step loop as a teacher would write it, vectorised over k.
# Reads y.txt and h.txt; writes k.txt and the CPU seconds of the loop alone.
settings <- as.numeric(commandArgs(trailingOnly = TRUE))
d1 <- settings[1]; d2 <- settings[2]; chains <- settings[3]; sweeps <- settings[4]
y <- scan("y.txt", quiet = TRUE)
log_h <- log(scan("h.txt", quiet = TRUE))
n <- length(y)
c1 <- sapply(1:3, function(j) cumsum(y == j))
c2 <- sweep(-c1, 2, c1[n, ], "+")

chain <- function(k, sweeps) {
  draws <- integer(sweeps)
  thetas <- matrix(0, 6, sweeps)
  for (i in seq_len(sweeps)) {
    theta1 <- rgamma(3, d1 / 3 + c1[k, ]); theta1 <- theta1 / sum(theta1)
    theta2 <- rgamma(3, d2 / 3 + c2[k, ]); theta2 <- theta2 / sum(theta2)
    w <- log_h + c1 %*% log(theta1) + c2 %*% log(theta2)
    k <- sample.int(n, 1, prob = exp(w - max(w)))
    draws[i] <- k
    thetas[, i] <- c(theta1, theta2)
  }
  draws
}

set.seed(1)
invisible(chain(1, 10)) # So that compiling it is not timed.
time <- system.time(k <- sapply(ceiling((1:chains - 0.5) / chains * n), chain, sweeps))
write(k, "k.txt", ncolumns = sweeps)
cat(time[["user.self"]] + time[["sys.self"]])
