"""Count models, floor-and-ceiling regression and the comparison of predictors."""
