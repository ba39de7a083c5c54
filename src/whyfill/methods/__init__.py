"""The two methods, and the plan that runs either between exact steps and reconciling."""
