# This Node becomes part of the executable. It must be a build for glibc, as the image below has.
ARG NODE_IMAGE=node:22-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund
RUN npm run package:binary

# It has glibc, libstdc++ and the public CA certificates, and no shell. The tag "nonroot" is for
# another user, and starts in that user's home.
FROM gcr.io/distroless/cc-debian13:latest
COPY --from=build /src/release/kubectl-yurt /usr/local/bin/
COPY --from=build /src/LICENSE /src/release/THIRD-PARTY-LICENSES.txt /usr/share/doc/yurt-toolkit/
# By number, so that the kubelet can verify runAsNonRoot.
USER 1000:1000
# This user is not in /etc/passwd, where Node would look for its home.
ENV HOME=/
EXPOSE 10271 10272 10273
ENTRYPOINT ["/usr/local/bin/kubectl-yurt"]
CMD ["run-controller"]
