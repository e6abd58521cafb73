apiVersion: v2
name: common
description: The templates that every fleetops chart shares.
type: library
version: 0.1.0
