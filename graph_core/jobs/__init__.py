"""What audits and datasets share: crowds that follow timed orders, on this machine's cores or on a cluster."""
