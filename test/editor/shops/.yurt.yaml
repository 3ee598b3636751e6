openyurtVersion: embedded
