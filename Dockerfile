# Both stages need the same Node, or the bytecode that the build saves is ignored.
ARG NODE_IMAGE=node:22-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund
RUN npm run generate && npm run bundle

FROM ${NODE_IMAGE}
WORKDIR /opt/yurt-toolkit
COPY --from=build /src/package.json /src/LICENSE ./
COPY --from=build /src/dist dist
# By number, so that the kubelet can verify runAsNonRoot.
USER 1000:1000
EXPOSE 10271 10272 10273
ENTRYPOINT ["node", "/opt/yurt-toolkit/dist/kubectl-yurt.cjs"]
CMD ["run-controller"]
