openyurtVersion: 1.6
