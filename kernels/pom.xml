<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.maml4j</groupId>
    <artifactId>maml4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kernels</artifactId>
  <description>Products, convolutions, norms and pooling on the Vector API and plain arrays</description>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <!-- Java 17 warns of any incubating module, and no option turns that off. -->
              <failOnWarning>false</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Only the optimising compiler makes the instructions that users run. -->
          <argLine>--add-modules=jdk.incubator.vector</argLine>
        </configuration>
      </plugin>
      <!-- The layers' tests run on the scalar twin. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/ScalarKernels*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
