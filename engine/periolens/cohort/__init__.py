"""Many exams described as Morelli et al. 2017 describe theirs."""
