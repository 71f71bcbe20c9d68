# glmertree's algorithm, put together from the two packages that it calls and that Debian ships.
# Prints the seconds that one fit takes, and its number of leaves.
suppressMessages({library(partykit); library(lme4)})
teeth <- read.csv(commandArgs(trailingOnly = TRUE)[1])
predictors <- setdiff(names(teeth), c("patient", "lost_5y"))
for (name in predictors) if (all(teeth[[name]] %in% 0:1)) teeth[[name]] <- factor(teeth[[name]])
partition <- as.formula(paste("lost_5y ~ 1 |", paste(predictors, collapse = " + ")))
teeth$effect <- 0
seen <- c()
elapsed <- system.time(repeat {
  tree <- glmtree(partition, teeth, family = binomial, offset = effect)
  teeth$leaf <- factor(predict(tree, type = "node"))
  model <- suppressWarnings(glmer(lost_5y ~ leaf + (1 | patient), teeth, binomial))
  teeth$effect <- predict(model) - predict(model, re.form = NA)
  if (any(abs(seen - logLik(model)) < 0.001)) break
  seen <- c(seen, logLik(model))
})[["elapsed"]]
cat(elapsed, width(tree), "\n")
