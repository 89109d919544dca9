package main

var callForStaff = play(using("ping_staff", object{"reason": "VPN: db-1"}), saying("pinged", readingPace))
