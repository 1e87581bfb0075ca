"""The definitions of fairness, and the measures behind them."""
