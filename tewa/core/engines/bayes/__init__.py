"""Any discrete Bayesian network, solved exactly (Johansson and Falkman 2008)."""

from tewa.core.engines.bayes.engine import BayesEngine

ENGINE = BayesEngine
