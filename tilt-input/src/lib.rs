//! A calibrated, smooth stick from a phone's raw orientation samples.
