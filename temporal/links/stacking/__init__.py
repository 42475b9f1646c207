"""The system of Mirza and Tonelli (2016): rules for T-T pairs, logistic regression for the rest."""
